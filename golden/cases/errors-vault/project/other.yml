- hosts: all
  gather_facts: false
  tasks:
    - copy: {src: cut-short, dest: /etc/a}
    - copy: {src: too-new, dest: /etc/b}
    - include_tasks: encrypted.yml
