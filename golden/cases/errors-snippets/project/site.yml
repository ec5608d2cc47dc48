- hosts: all
  tasks:
    - copy: {content: "the role's\n", dest: /etc/motd.d/site}
