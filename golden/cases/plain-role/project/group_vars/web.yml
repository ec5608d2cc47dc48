web_port: 81
