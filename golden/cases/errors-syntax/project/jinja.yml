- hosts: all
  tasks:
    - debug:
        msg: "{% if a %}never closed"
    - command: ls
      when: a = 1
