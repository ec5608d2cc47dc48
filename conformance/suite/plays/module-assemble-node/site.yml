- hosts: all
  gather_facts: false
  tasks:
    - shell: |
        mkdir ends names names/sub empty && cd ends &&
        printf one >1 && : >2 && echo three >3 && : >4 && printf five >5 && cd ../names &&
        for name in .hidden ..dots B a -x '#c' 10 9 é 'two words' '*' sub/inner; do echo "$name" >"./$name"; done &&
        ln -s a link && ln -s sub folder-link && ln -s nowhere dead && cd .. &&
        mkdir binary && printf 'a\000' >binary/1 && printf '\377\n' >binary/2 && printf '\000' >binary/3 &&
        echo old >target && chmod 600 target && ln -s target replaced && : >same && ln -s same kept
      args: {chdir: "{{ root }}", creates: "{{ root }}/ends"}
    - command: echo found
      register: word
      changed_when: false
    - assemble:
        src: "{{ root }}/{{ item.src }}"
        dest: "{{ root }}/{{ item.dest }}"
        delimiter: "{{ item.delimiter | default(omit) }}"
        regexp: "{{ item.regexp | default(omit) }}"
        ignore_hidden: "{{ item.ignore_hidden | default(omit) }}"
        mode: "{{ item.mode | default(omit) }}"
      loop:
        - {src: ends, dest: plain}
        - {src: ends/, dest: delimited, delimiter: --}
        - {src: ends, dest: delimited-line, delimiter: '--\n'}
        - {src: ends, dest: undelimited, delimiter: "", regexp: ""}
        - {src: ends, dest: escapes, delimiter: 'a\tb\x41\u00e9\101\q\\ é\"', regexp: "[13]"}
        - {src: names, dest: order}
        - {src: names, dest: chosen, regexp: '^[.é]|\s|(?i:b)$|names', ignore_hidden: true}
        - {src: empty, dest: nothing, delimiter: --}
        - {src: binary, dest: bytes, delimiter: '\xe9\0\777'}
        - {src: ends, dest: replaced, mode: u+x}
        - {src: empty, dest: kept, mode: "0600"}
      register: all
    - assemble: {src: "{{ root }}/ends", dest: "{{ root }}/late", delimiter: '#\t{{ word.stdout }}'}
    - assemble: {src: "{{ root }}/ends", dest: "{{ root }}/foreseen"}
      check_mode: true
      register: foreseen
    - assemble: {src: "{{ root }}/ends", dest: "{{ root }}/validated", validate: "grep t %s", backup: true, mode: "0640"}
      register: validated
    - copy:
        dest: "{{ root }}/results"
        content: |
          {% for r in all.results + [foreseen, validated] %}
          {{ r.changed }} {{ r.msg }} {{ r.src }} {{ r.dest }} {{ r.checksum }} {{ r.md5sum }}
            {{ r.state | default('-') }} {{ r.mode | default('-') }} {{ r.size | default('-') }} {{ r.backup_file is defined }}
          {% endfor %}
          {{ validated.validation.rc | default('-') }} {{ validated.validation.stdout | default('-') }}
