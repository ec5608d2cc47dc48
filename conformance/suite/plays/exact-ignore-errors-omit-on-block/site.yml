- hosts: all
  gather_facts: false
  tasks:
    - ignore_errors: "{{ omit }}"
      block: [raw: "false"]
    - raw: "echo went on >>{{ root }}/log"
