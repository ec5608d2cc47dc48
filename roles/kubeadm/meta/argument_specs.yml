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
      kubeadm_image_repository:
        type: str
        description: The registry, and any folder in it, that has the cluster's images.
      kubeadm_etcd_image_tag:
        type: str
        description: The tag of etcd's image. kubeadm is told it, so that an offline bundle has the right one.
      kubeadm_coredns_image_tag:
        type: str
        description: The tag of CoreDNS's image, likewise.
      kubeadm_pause_image_tag:
        type: str
        description: The tag of the pause image that this kubeadm asks for. Only an offline bundle uses it.
