---
preload: true
after: [api_proxy]
