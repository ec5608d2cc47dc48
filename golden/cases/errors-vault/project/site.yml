- hosts: all
  gather_facts: false
  tasks:
    - copy: {dest: /etc/app.conf, content: "password = {{ password }}\n"}
