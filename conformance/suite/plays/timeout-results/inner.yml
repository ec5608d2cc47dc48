- stat: {path: "{{ root }}"}
  register: inner
