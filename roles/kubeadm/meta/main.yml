---
dependencies: [containerd, cni, kubelet]
