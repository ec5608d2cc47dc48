- hosts: all
  gather_facts: false
  check_mode: true
  tasks:
    - check_mode: "{{ really | default(omit) }}"
      block:
        - file: {path: /srv/made, state: directory}
