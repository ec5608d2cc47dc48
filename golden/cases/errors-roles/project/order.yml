- hosts: all
  roles: [early, late]
