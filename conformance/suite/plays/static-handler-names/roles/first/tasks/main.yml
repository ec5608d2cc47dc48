- command: "true"
  notify: [same, shared]
