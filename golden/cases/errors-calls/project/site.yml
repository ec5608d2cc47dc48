- hosts: all
  gather_facts: false
  tasks:
    - app_facts:
    - command: echo {{ release }}
      register: echoed
    - debug: {var: echoed.stdout}
