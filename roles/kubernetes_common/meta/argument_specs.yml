---
argument_specs:
  main:
    short_description: The settings that the Kubernetes roles share
    description:
      - The other roles depend on this one, which checks the settings and changes nothing.
      - Set them for all hosts of a cluster, as in group_vars/all.yml.
    options:
      kubernetes_version:
        type: str
        description: The release, as three numbers with no v. Set it, as the default is past its end of life.
      kubernetes_arch:
        type: str
        description: The architecture of all downloads. By default rolec_arch.
      kubernetes_download_url:
        type: str
        description: The URL of the directory with the release's binaries. By default on dl.k8s.io.
      kubernetes_checksums:
        type: dict
        description: Each binary's digest, as sha256:HEX, by its name. By default the built-in ones.
      kubernetes_bin_dir:
        type: path
        description: Where programs and the roles' scripts go. By default /usr/local/bin, or /opt/bin on Flatcar.
      kubernetes_pod_network:
        type: str
        choices: [bridge, none]
        description: A bridge on each node with routes between them, or none if you bring your own network.
      kubernetes_pod_range:
        type: str
        description: The IPv4 range of pods. Each node gets a /24 of it.
      kubernetes_service_range:
        type: str
        description: The IPv4 range of Services.
      kubernetes_dns_address:
        type: raw
        description: The DNS server of pods, or a list of up to three. By default the tenth address of the service range.
      kubernetes_dns_domain:
        type: str
        description: The domain of Services.
      kubernetes_control_plane_group:
        type: str
        description: The inventory group whose hosts run the API server.
      kubernetes_worker_group:
        type: str
        description: The inventory group of the other nodes. The control planes check their number, names and addresses.
      kubernetes_kubeadm:
        type: bool
        description: Whether kubeadm manages this host. Set it in the inventory, so that no other play can overwrite kubeadm's credentials.
      kubernetes_api_endpoint:
        type: str
        description: HOST:PORT at which nodes reach the API. By default the first control plane. With api_proxy, set it to 127.0.0.1:6443 in the inventory.
      kubernetes_apiserver_port:
        type: int
        description: The port that API servers listen on. By default 6442 behind api_proxy, or else 6443.
      kubernetes_node_name:
        type: str
        description: The name of this host's Node. By default inventory_hostname.
      kubernetes_node_address:
        type: str
        description: The IPv4 address at which others reach this host. Set it in the inventory, where they see it. By default ansible_host.
      kubernetes_cgroup_driver:
        type: str
        choices: [systemd, cgroupfs]
        description: The cgroup driver of both the kubelet and containerd.
      kubernetes_pause_image:
        type: str
        description: The image that holds each pod's namespaces. By default the one that the release's kubeadm asks for.
