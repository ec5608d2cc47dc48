- hosts: all
  gather_facts: false
  tasks:
    - get_url: {url: "http://files.test/data", dest: /srv/data}
    - apt: {name: tool}
