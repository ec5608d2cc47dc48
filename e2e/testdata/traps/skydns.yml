---
- hosts: node
  gather_facts: false
  roles: [skydns]
