---
- name: Run etcd, and DNS on top of it
  hosts: etcd
  become: true
  gather_facts: false
  roles: [etcd, skydns]
