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
  # kubeadm asks for its own, whichever containerd uses, and runs it as a Job before an upgrade.
  - "{{ kubeadm_image_repository }}/pause:{{ kubeadm_pause_image_tag }}"
certificates:
  # The kubelet keeps its earlier ones beside these.
  - path: /var/lib/kubelet/pki/kubelet-*-current.pem
    renew: the kubelet should have renewed it; see "journalctl -u kubelet" and "kubectl get csr"
  - path: /var/lib/kubelet/pki/kubelet.crt
    renew: delete it and kubelet.key beside it, and restart the kubelet
    when: not kubelet_config.serverTLSBootstrap | default(false)
  - path: [/etc/kubernetes/pki/ca.crt, /etc/kubernetes/kubelet.conf]
    renew: renew kubernetes/ca in the project, and replace kubeadm's copy of it in this file
