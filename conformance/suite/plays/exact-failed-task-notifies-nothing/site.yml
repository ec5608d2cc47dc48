- hosts: all
  gather_facts: false
  force_handlers: true
  tasks:
    - {raw: echo, notify: earlier}
    - {raw: "false", notify: own}
  handlers:
    - {name: earlier, raw: "echo earlier >>{{ root }}/log"}
    - {name: own, raw: "echo own >>{{ root }}/log"}
