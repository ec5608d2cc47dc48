- second:
  register: right
