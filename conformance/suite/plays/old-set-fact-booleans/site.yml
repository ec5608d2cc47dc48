# Recorded with ansible-core 2.17. Later releases reject these conditions.
- hosts: all
  gather_facts: false
  tasks:
    - {stat: {path: "{{ root }}/log"}, register: log}
    - set_fact:
        wanted: "{% if log.stat.exists %}false{% else %}true{% endif %}"
        never: "{{ 'n' ~ 'o' }}"
    - {shell: "echo wanted >> {{ root }}/log", when: wanted}
    - {shell: "echo either >> {{ root }}/log", when: wanted or false}
    - {shell: "echo never >> {{ root }}/log", when: never}
