- name: h
  shell: echo h >> {{ root }}/log
