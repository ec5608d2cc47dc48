- hosts: one
  gather_facts: false
  tasks:
    - copy: {content: "{{ word }} {{ plian }}", dest: /a}
