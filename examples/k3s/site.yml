---
- name: Join the workers to a k3s server
  hosts: workers
  become: true
  gather_facts: false
  roles: [k3s_agent]
