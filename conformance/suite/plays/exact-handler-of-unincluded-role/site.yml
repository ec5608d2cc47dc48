- hosts: all
  gather_facts: false
  tasks:
    - {raw: echo, register: node}
    - {include_role: {name: extra}, when: node.rc == 1}
    - {raw: echo, notify: topic}
  handlers:
    - {name: own, listen: topic, raw: "echo own >>{{ root }}/log"}
