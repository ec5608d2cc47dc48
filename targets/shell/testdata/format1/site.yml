---
- hosts: all
  gather_facts: false
  tasks:
    - {command: echo then, register: said, changed_when: false}
    - {copy: {content: old, dest: ~/conf}, notify: Restart app}
  handlers:
    - {name: Restart app, shell: "test ! -e sick && echo {{ said.stdout }} >>log"}
