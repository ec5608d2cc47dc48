---
dependencies: [containerd]
