---
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.copy: {dest: /etc/app.conf, content: "{{ revision | default('old') }}\n", mode: "0644"}
    - ansible.builtin.shell: echo roles >>/srv/log; test ! -e /etc/obstacle
