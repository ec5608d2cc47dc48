- hosts: all
  gather_facts: false
  roles: [base]

- hosts: web
  gather_facts: false
  roles: [app]
