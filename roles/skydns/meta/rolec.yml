---
after: [etcd]
preload: true
