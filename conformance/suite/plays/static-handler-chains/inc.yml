- shell: echo inc >> {{ root }}/log
  notify: included
