- hosts: a
  gather_facts: false
  tasks:
    - reboot:
      loop: [1, 2]
    - reboot:
      retries: 3
- hosts: b
  gather_facts: false
  tasks:
    - reboot: {reboot_command: " ", reboot_timeout: soon}
    - reboot:
      vars: {ansible_connection: local}
    - reboot:
      async: 60
