- hosts: all
  tasks:
    - command: cat /etc/flavour
      register: flavour
    - include_tasks: "{{ flavour.stdout }}.yml"
    - debug: {msg: "{{ flavour.stdout | wordwrap }}"}
    - {stat: {path: /}, register: root}
    - debug: {msg: "{{ root.stat.blocks }}"}
    - debug: {msg: "{{ absent }}"}
      when: flavour.stdout == 'rare'
