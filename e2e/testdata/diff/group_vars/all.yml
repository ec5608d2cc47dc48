---
rolec_restarts: infer
web_port: 80
web_mode: "0644"
queue_size: 1
cache_size: 1
tool_version: 1
greeting: hello
