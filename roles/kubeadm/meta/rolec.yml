---
secrets:
  - token: kubernetes/bootstrap-token
    format: bootstrap
# Pods of these may run on any node.
images:
  - "{{ kubeadm_image_repository }}/kube-proxy:v{{ kubernetes_version }}"
  - "{{ kubeadm_coredns_repository }}/coredns:{{ kubeadm_coredns_image_tag }}"
