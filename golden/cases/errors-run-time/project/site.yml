- hosts: all
  tasks:
    - command: cat /etc/flavour
      register: flavour
    - include_tasks: "{{ flavour.stdout }}.yml"
    - debug: {msg: "{{ flavour.stdout | from_yaml }}"}
    - debug: {msg: "{{ flavour.invocation }}"}
    - debug: {msg: "{{ absent }}"}
      when: flavour.stdout == 'rare'
