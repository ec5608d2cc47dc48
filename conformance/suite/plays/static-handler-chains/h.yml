- shell: echo h1 >> {{ root }}/log
- shell: echo h2 >> {{ root }}/log
  notify: topic
