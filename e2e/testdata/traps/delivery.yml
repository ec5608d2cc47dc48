---
# The test adds the hostile files. Everything is delivered twice: first where a
# boot format can write it, then after a command, where only the script can.
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.import_tasks: deliver.yml
      vars: {who: early, existing: /etc/issue}

    - ansible.builtin.command: "true"
      changed_when: false

    - ansible.builtin.import_tasks: deliver.yml
      vars: {who: late, existing: /etc/issue.net}
