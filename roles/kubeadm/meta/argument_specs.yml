---
argument_specs:
  main:
    short_description: What kubeadm_control_plane and kubeadm_worker share
    description:
      - Those two roles depend on this one, which installs kubeadm on a node with containerd, cni and kubelet.
    options:
      kubeadm_url:
        type: str
        description: The kubeadm binary. By default in kubernetes_download_url.
      kubeadm_ignore_preflight_errors:
        type: list
        elements: str
        description: The checks of kubeadm that may fail, such as NumCPU.
      kubeadm_timeout:
        type: int
        description: Seconds to wait for other hosts, for each turn to join or upgrade, and for the node to register.
      kubeadm_image_repository:
        type: str
        description: The registry, with any path, that has the cluster's images. Set images here and not in kubeadm_control_plane_config, so that offline bundles include them.
      kubeadm_etcd_image_tag:
        type: str
        description: The tag of etcd's image. By default the one that goes with kubernetes_version.
      kubeadm_coredns_image_tag:
        type: str
        description: The tag of CoreDNS's image. By default the one that goes with kubernetes_version.
      kubeadm_pause_image_tag:
        type: str
        description: The tag of the pause image that this kubeadm asks for. Only an offline bundle uses it. By default the one that goes with kubernetes_version.
