- hosts: c
  gather_facts: false
  tasks:
    - set_fact:
        token: "from-{{ inventory_hostname }}"
- hosts: all
  connection: local
  gather_facts: false
  tasks:
    - set_fact:
        double: "{{ weight * 2 }}"
        too_early: "{{ hostvars['b'].double | default('unset') }}"
    - set_fact:
        total: "{{ groups.all | map('extract', hostvars, 'double') | sum }}"
    - set_fact:
        leader: "{{ inventory_hostname }}"
      run_once: true
      delegate_to: localhost
    - assert:
        that: weight == 2
      run_once: true
    - set_fact:
        double: changed
    - file: {path: "{{ root }}/{{ inventory_hostname }}", state: directory}
    - copy:
        content: "{{ too_early }} {{ total }} {{ hostvars.c.total }} {{ leader }} {{ hostvars.a.double }} {{ hostvars.c.token }} {{ ansible_play_hosts }}\n"
        dest: "{{ root }}/{{ inventory_hostname }}/report"
    - meta: end_play
      when: weight == 2
    - copy: {content: late, dest: "{{ root }}/{{ inventory_hostname }}/late"}
