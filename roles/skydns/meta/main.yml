---
dependencies:
  - role: kubernetes_common
    when: skydns_cluster_dns | bool
