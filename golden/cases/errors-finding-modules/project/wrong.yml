- hosts: all
  tasks:
    - gti: {}
    - ufw: {}
    - acme.tools.firewal: {}
    - acme.tools.old: {}
    - acme.tools.push: {}
    - acme.tools.win_firewall: {}
    - fetch: {}
    - broken: {}
    - whenn: true
      git: {}
