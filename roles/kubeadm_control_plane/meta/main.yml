---
dependencies: [auto_reboot, kubeadm]
