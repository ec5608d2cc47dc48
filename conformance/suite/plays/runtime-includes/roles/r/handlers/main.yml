- name: r handler
  shell: echo r handler {{ r_default }} >> {{ root }}/log
