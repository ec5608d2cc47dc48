---
after: [api_proxy]
