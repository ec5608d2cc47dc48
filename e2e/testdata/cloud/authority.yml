- import_playbook: site.yml

- hosts: all
  gather_facts: false
  roles: [authority]
