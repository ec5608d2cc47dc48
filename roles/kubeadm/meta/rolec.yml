---
secrets:
  - token: kubernetes/bootstrap-token
    format: bootstrap
  - ca: kubernetes/ca
    common_name: kubernetes
    days: 3650
    rotation:
      refused: kubeadm keeps its own copies, and signs certificates with them that a rollout would not replace
# Pods of these may run on any node.
images:
  - "{{ kubeadm_image_repository }}/kube-proxy:v{{ kubernetes_version }}"
  - "{{ kubeadm_coredns_repository }}/coredns:{{ kubeadm_coredns_image_tag }}"
