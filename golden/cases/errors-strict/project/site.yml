- hosts: all:datbase
  sudo: yes
  vars:
    names: [a]
    names: [a, b]
  roles: [one, two]
  tasks:
    - include: more.yml
