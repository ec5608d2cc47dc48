- name: A web application behind nginx, on a hardened host
  hosts: all
  become: true
  roles: [webapp]
