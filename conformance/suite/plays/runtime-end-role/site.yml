- hosts: all
  gather_facts: false
  roles: [a, b]
  tasks:
    - shell: echo tasks {{ in_b | default('-') }} >> {{ root }}/log
    - ping:
      register: p
    - wait_for_connection:
    - shell: echo {{ p.ping }} >> {{ root }}/log
