- hosts: all
  tasks:
    - git: {repo: here, dest: /srv/app}
