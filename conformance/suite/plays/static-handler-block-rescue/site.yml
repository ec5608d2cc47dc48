- hosts: all
  gather_facts: false
  tasks:
    - shell: echo task >> {{ root }}/log
      notify: [works, fails]
  handlers:
    - block:
        - {name: works, shell: "echo works >> {{ root }}/log"}
        - {name: fails, command: "false"}
      rescue:
        - shell: echo rescue >> {{ root }}/log
      always:
        - shell: echo always >> {{ root }}/log
