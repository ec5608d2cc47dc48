- hosts: web
  gather_facts: false
  roles: [base, app]
