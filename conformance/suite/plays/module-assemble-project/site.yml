- hosts: all
  gather_facts: false
  tasks:
    - assemble:
        remote_src: false
        src: "{{ item.src }}"
        dest: "{{ root }}/{{ item.dest }}"
        delimiter: "{{ item.delimiter | default(omit) }}"
        regexp: "{{ item.regexp | default(omit) }}"
        ignore_hidden: "{{ item.ignore_hidden | default(omit) }}"
      loop:
        - {src: ends, dest: plain}
        - {src: ends/, dest: delimited, delimiter: --}
        - {src: ends, dest: delimited-line, delimiter: '--\n'}
        - {src: ends, dest: bytes, delimiter: '\xe9\0'}
        - {src: names, dest: order}
        - {src: names, dest: chosen, regexp: '^[.a]|\d$|names', ignore_hidden: true}
        - {src: names, dest: nothing, regexp: none, delimiter: --}
        - {src: ends, dest: folder/}
      register: all
    - assemble: {remote_src: false, src: ends, dest: "{{ root }}/foreseen"}
      check_mode: true
      register: foreseen
    - assemble: {remote_src: false, src: ends, dest: "{{ root }}/invalid", validate: "sh -c 'echo no; exit 3' %s"}
      register: invalid
      ignore_errors: true
    - copy:
        dest: "{{ root }}/results"
        content: |
          {% for r in all.results + [foreseen] %}
          {{ r.changed }} {{ r.dest }} {{ r.checksum }} {{ r.md5sum }} {{ r.mode | default('-') }} {{ r.size | default('-') }} {{ r.msg is defined }}
          {% endfor %}
          {{ invalid.msg }} {{ invalid.exit_status }} {{ invalid.stdout }}
