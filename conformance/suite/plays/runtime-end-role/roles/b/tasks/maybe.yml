- meta: end_role
  when: b.stat.exists
- shell: echo maybe >> {{ root }}/log
