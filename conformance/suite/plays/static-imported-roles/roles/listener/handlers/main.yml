- shell: echo listener {{ n }} >> {{ root }}/log
  listen: topic
