- hosts: all
  connection: local
  gather_facts: false
  vars: {ansible_python_interpreter: /usr/bin/python3, ansible_become_method: su, ansible_su_flags: -s /bin/sh}
  tasks:
    - shell: cd {{ root }} && chmod 711 .. && mkdir -m 700 closed && mkdir closed/d && touch closed/f seen private && chmod 600 private
      args: {creates: "{{ root }}/closed"}
    - become: true
      become_user: nobody
      ignore_errors: true
      block:
        - {stat: {path: "{{ root }}/closed/f"}, register: closed}
        - {stat: {path: "{{ root }}/private"}, register: private}
        - {find: {paths: "{{ root }}", recurse: true, excludes: out}, register: found}
        - {command: {cmd: "true", creates: "{{ root }}/closed/*"}, register: creates}
        - {command: {cmd: "true", removes: "{{ root }}/closed/f"}, register: removes}
        - {command: {cmd: "true", chdir: "{{ root }}/closed/d"}, register: entered}
        - {file: {path: "{{ root }}/closed/d", state: directory}, register: folder}
        - {file: {path: "{{ root }}/closed/f", state: absent}, register: removed}
    - copy:
        dest: "{{ root }}/out"
        content: |
          stat {{ closed.msg }}, {{ private.stat.readable }} {{ private.stat.checksum is defined }}
          find {{ found.files | map(attribute='path') | map('basename') | sort | join(' ') }}
          ran {{ creates is changed }} {{ removes is changed }} {{ entered is failed }}
          file {{ folder is failed }} {{ removed is failed }} {{ removed is changed }}
