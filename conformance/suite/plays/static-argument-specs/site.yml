- hosts: all
  gather_facts: false
  vars: {levels: [1, 2]}
  tasks:
    - include_role: {name: typed}
      vars: {level: "1"}
    - block:
        - include_role: {name: typed}
          vars: {level: 3}
      rescue:
        - shell: echo refused >> {{ root }}/log
