- hosts: all
  tasks:
    - file:
        path: {{ folder }}/a
