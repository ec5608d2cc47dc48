- hosts: all
  gather_facts: false
  tasks:
    - shell: sleep 2 && reboot
      async: 1
      poll: 0
    - apt: {name: jq}
      async: 600
      poll: 0
    - copy: {dest: /etc/motd, content: ""}
      async: 5
    - command: "true"
      timeout: 1.5
    - command: "true"
      async: 5
      poll: 0
      register: job
    - file: {path: "{{ job.results_file }}", state: absent}
    - async_status: {mode: erase, jid: x}
