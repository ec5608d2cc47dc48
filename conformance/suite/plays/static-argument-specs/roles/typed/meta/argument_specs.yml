argument_specs:
  main:
    options:
      level: {type: int, choices: "{{ levels }}"}
