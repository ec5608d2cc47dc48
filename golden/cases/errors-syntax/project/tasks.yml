- name: This is a file of tasks
  command: ls
