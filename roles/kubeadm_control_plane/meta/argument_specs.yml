---
argument_specs:
  main:
    short_description: A control plane of a kubeadm cluster
    description:
      - The group's first host founds the cluster, once every other has said that it belongs to none. The others join one at a time.
      - A changed release is rolled out with "kubeadm upgrade", one control plane at a time.
      - A host that finds a living cluster joins it. The role ends when the node has registered.
    options:
      kubeadm_control_plane_config:
        type: dict
        description: More fields of the ClusterConfiguration (v1beta4), such as apiServer.certSANs. Lists are added to the role's. Used only when the cluster is created, except for images.
      kubeadm_control_plane_proxy_config:
        type: dict
        description: Fields of the KubeProxyConfiguration. Used only when the cluster is created.
      kubeadm_control_plane_skip_phases:
        type: list
        elements: str
        description: Phases of "kubeadm init" to leave out, such as addon/kube-proxy.
      kubeadm_control_plane_taints:
        type: list
        elements: dict
        description: The taints that a control plane gets when it joins. With none, it runs ordinary pods.
      kubeadm_control_plane_witness_port:
        type: int
        description: The TCP port on which a control plane tells the others whether it has been a member. The same on all of them.
