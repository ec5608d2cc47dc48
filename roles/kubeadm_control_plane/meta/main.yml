---
dependencies: [auto_reboot, founding, kubeadm]
