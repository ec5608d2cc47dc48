- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - command: echo pear
      delegate_to: localhost
      register: said
      changed_when: false
    - copy:
        dest: "{{ root }}/out"
        content: |
          {{ said is search('pear') }} {{ said is search('plum') }} {{ said | regex_search("'stdout': .*'rc': 0") }}
