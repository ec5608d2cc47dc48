- hosts: all
  roles: [hen]
