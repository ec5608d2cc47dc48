- set_fact: {from_r: yes}
- shell: echo r >> {{ root }}/log
  notify: r handler
