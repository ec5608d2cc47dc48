- hosts: all
  gather_facts: false
  tasks:
    - shell: mkdir parts && echo new >parts/a && echo old >old && echo old >saved
      args: {chdir: "{{ root }}", creates: "{{ root }}/parts"}
    - assemble: {src: "{{ root }}/{{ item.src }}", dest: "{{ root }}/{{ item.dest }}", backup: true, validate: "sh -c 'echo no >&2; exit 3' %s"}
      loop:
        - {src: absent, dest: whole}
        - {src: parts/a, dest: whole}
        - {src: parts, dest: parts}
        - {src: parts, dest: old}
      register: failures
      ignore_errors: true
    - assemble: {src: "{{ root }}/parts", dest: "{{ root }}/old", validate: "false %s"}
      check_mode: true
      register: foreseen
      ignore_errors: true
    - assemble: {src: "{{ root }}/parts", dest: "{{ root }}/absent/whole"}
      register: orphan
      ignore_errors: true
    - assemble: {src: "{{ root }}/parts", dest: "{{ root }}/saved", backup: true}
      register: saved
    - command: mv {{ saved.backup_file }} {{ root }}/backup
      when: saved.backup_file is defined
    - copy:
        dest: "{{ root }}/results"
        content: |
          {% for r in failures.results + [foreseen] %}
          {{ r.failed }} {{ r.changed }} {{ r.msg }}
          {% endfor %}
          {{ orphan.failed }} {{ orphan.changed }}
