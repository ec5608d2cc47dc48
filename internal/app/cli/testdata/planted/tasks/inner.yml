- name: Show an item that an include was given
  debug: {msg: "{{ item }}"}
