- hosts: all
  gather_facts: false
  tasks:
    - set_fact: {cached: false, last: none}
    - {command: printf 'a\nb\n', register: names, changed_when: false}
    - {include_tasks: each.yml, loop: "{{ names.stdout_lines }}"}
    - {include_tasks: "cached-{{ cached }}.yml", when: cached}
    - shell: echo {{ cached }} {{ last }} >> {{ root }}/log
