after: [late]
