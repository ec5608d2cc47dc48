- hosts: all
  gather_facts: false
  tasks:
    - apt_repository: {repo: "ppa:example/tools"}
    - find: {paths: /srv, limit: 1}
    - find: {paths: /srv, limit: 1, patern: a}
    - uri: {url: "http://localhost/", ciphers: HIGH}
    - find: {paths: /srv}
      register: found
      tags: field
    - debug: {var: found.skipped_paths}
      tags: field
