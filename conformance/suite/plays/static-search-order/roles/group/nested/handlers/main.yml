- name: finish
  include_tasks: twin.yml
