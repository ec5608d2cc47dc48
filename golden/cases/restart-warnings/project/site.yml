- hosts: all
  gather_facts: false
  roles:
    - web
    - {role: api, tags: api}
