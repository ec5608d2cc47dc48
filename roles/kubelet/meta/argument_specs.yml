---
argument_specs:
  main:
    short_description: The agent of a Kubernetes node
    description:
      - Installs a pinned kubelet and runs it under systemd, with a certificate made at compile time.
      - In a play with a kubeadm role, kubeadm supplies the credentials and this role still owns the settings.
    options:
      kubelet_url:
        type: str
        description: The kubelet binary. By default in kubernetes_download_url.
      kubelet_labels:
        type: dict
        description: Labels that the Node gets when it registers. A kubelet may not give itself one under node-role.kubernetes.io.
      kubelet_taints:
        type: list
        elements: dict
        description: Taints that the Node gets when it registers, each with a key, an effect and maybe a value.
      kubelet_config:
        type: dict
        description: More fields of the KubeletConfiguration. They override the role's own.
      kubelet_extra_args:
        type: list
        elements: str
        description: More arguments, such as --v=2.
      kubelet_health_timeout:
        type: int
        description: Seconds to wait for the kubelet's health.
      kubelet_drain:
        type: bool
        description: Whether an upgrade evicts the node's pods. Without that, Kubernetes supports only a new patch release.
      kubelet_drain_timeout:
        type: int
        description: Seconds to wait for disruption budgets, and for evicted pods to end.
      kubelet_upgrades_at_once:
        type: int
        description: How many nodes of the cluster may be cordoned for an upgrade at a time.
