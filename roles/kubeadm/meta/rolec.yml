---
preload: true
secrets:
  - token: kubernetes/bootstrap-token
    format: bootstrap
