---
argument_specs:
  main:
    short_description: What kubeadm_control_plane and kubeadm_worker share
    description:
      - Those two roles depend on this one, which installs kubeadm on a node with containerd, cni and kubelet.
    options:
      kubeadm_url:
        type: str
        description: Where kubeadm is downloaded from.
      kubeadm_ignore_preflight_errors:
        type: list
        elements: str
        description: The checks of kubeadm that may fail, such as NumCPU.
      kubeadm_timeout:
        type: int
        description: Seconds that one run waits for other hosts, and then for the node to register.
