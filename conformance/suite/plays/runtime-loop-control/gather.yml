- set_fact: {gathered: "{{ gathered }}+{{ item }}"}
  loop: [1, 2]
