---
packages:
  - {name: iptables, when: kubernetes_has_packages}
