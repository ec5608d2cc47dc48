---
after: [containerd, cni, api_proxy, control_plane]
live: ["{{ kubelet_upgrade_mark }}"]
secrets:
  - ca: kubernetes/ca
    common_name: kubernetes
    days: 3650
  - certificate: "kubernetes/{{ inventory_hostname }}/kubelet"
    issuer: kubernetes/ca
    common_name: "system:node:{{ kubernetes_node_name }}"
    organization: "system:nodes"
    usage: [server, client]
    sans: ["{{ kubernetes_node_name }}", "{{ kubernetes_node_address }}"]
    days: 365
    when: not kubelet_under_kubeadm
