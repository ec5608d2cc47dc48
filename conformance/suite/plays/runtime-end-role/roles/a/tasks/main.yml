- shell: echo a >> {{ root }}/log
  notify: h
- meta: end_role
- shell: echo not >> {{ root }}/log
