- hosts: all
  module_defaults:
    record: {a: default, b: default}
  tasks:
    - command: echo "it's $late"
      register: said
      changed_when: false
    - record: dest={{ root }}/words a=true c="x y"
    - record: {dest: "{{ root }}/omitted", a: "{{ omit }}", c: {kept: [1, "{{ omit }}", null], gone: "{{ omit }}"}}
    - record: {dest: "{{ root }}/args", a: own}
      args: {a: outer, c: 1.5}
    - record:
        dest: "{{ root }}/late"
        a: "{{ said.stdout }}"
        b: "{{ omit if said.rc == 0 else 'failed' }}"
        c: {lines: "{{ said.stdout_lines }}", maybe: "{{ omit if said.rc == 0 else 1 }}", rc: "{{ said.rc }}"}
    - record: {dest: "{{ root }}/named"}
      vars:
        ansible_sh_interpreter: /bin/bash
    - record: {dest: "{{ root }}/named-late"}
      vars:
        ansible_sh_interpreter: /bin/{{ 'bash' if said.rc == 0 else said.stdout }}
