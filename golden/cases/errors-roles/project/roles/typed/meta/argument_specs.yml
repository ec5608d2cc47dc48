argument_specs:
  main:
    options:
      typed_name: {type: str, required: true}
      typed_port: {type: int}
      typed_mode: {type: str, choices: [fast, safe]}
