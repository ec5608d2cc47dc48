---
argument_specs:
  main:
    short_description: kube-proxy, as a systemd unit
    description:
      - Routes the addresses of Services on a node, and waits until it has written its rules.
    options:
      kube_proxy_url:
        type: str
        description: The kube-proxy binary. By default in kubernetes_download_url. Its digest is in kubernetes_checksums.
      kube_proxy_mode:
        type: str
        choices: [iptables, nftables]
        description: How the rules are written. The role cni installs iptables. For nftables, the host needs the program nft.
      kube_proxy_config:
        type: dict
        description: Fields of the KubeProxyConfiguration, merged over the role's own.
      kube_proxy_extra_args:
        type: list
        elements: str
        description: More arguments, one word each. kube-proxy ignores most of those that have a field.
      kube_proxy_certificate_days:
        type: int
        description: How many days a new certificate is valid.
      kube_proxy_health_timeout:
        type: int
        description: Seconds to wait for the API, the node's registration and the first rules.
