- hosts: all
  gather_facts: false
  tasks:
    - {command: echo 0, register: pause, changed_when: false}
    - shell: echo try >> {{ root }}/log; test $(($(wc -l < {{ root }}/log) % 3)) = 0
      register: tried
      until: tried is succeeded
      delay: "{{ pause.stdout | int * 60 }}"
    - shell: echo {{ tried.attempts }} >> {{ root }}/attempts
