- hosts: all
  gather_facts: false
  tasks:
    - {raw: echo, check_mode: true, until: false, retries: 1, delay: 0}
