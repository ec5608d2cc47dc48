- name: Serve the site
  hosts: web
  become: true
  roles: [web]
