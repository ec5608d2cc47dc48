---
dependencies: [kubeadm]
