---
programs: [curl]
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

releases:
  - name: Kubernetes
    version: "{{ kubelet_version }}"
    when: kubernetes_version_is_whole
    installed: ["{{ kubernetes_bin_dir }}/kubelet", --version]
    # API servers may be one minor release apart. A worker may not be ahead of any.
    at_most:
      name: "{{ 'the limit set by the oldest API server' if kubelet_is_control_plane else 'an API server' }}"
      installed: >-
        {{ ['sh', '-c', lookup('file', 'oldest-api-server.sh'), 'sh', '1' if kubelet_is_control_plane else '0']
           + kubelet_client_files + kubelet_api_servers }}

warnings:
  - name: version-skew
    when:
      - kubernetes_version_is_whole
      - kubelet_control_plane_minors | select('lt', kubelet_minor | int) | list | length > 0 and not kubelet_is_control_plane
    message: kubelet {{ kubelet_version }} would be newer than an API server, which has 1.{{ kubelet_control_plane_minors | min }}
    hint: upgrade the control planes first, or set kubernetes_version once for all hosts
  - name: version-skew
    when:
      - kubernetes_version_is_whole
      - kubelet_control_plane_minors | select('gt', kubelet_minor | int + (1 if kubelet_is_control_plane else 3)) | list | length > 0
    message: Kubernetes {{ kubelet_version }} is too old for an API server that has 1.{{ kubelet_control_plane_minors | max }}
    hint: upgrade this host first. A worker may be three minor releases behind, and a control plane one
