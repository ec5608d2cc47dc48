- hosts: all
  gather_facts: false
  tasks:
    - import_tasks: sub/outer.yml
    - include_tasks: sub/outer.yml
    - import_role: {name: group/nested}
