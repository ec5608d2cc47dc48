---
argument_specs:
  main:
    short_description: The pod network of a Kubernetes node
    description:
      - Installs the CNI plugins and iptables, and has the kernel forward and filter the traffic of pods.
      - Unless kubernetes_pod_network is none, runs a service that keeps a bridge for this node's pods and a route to each other node's.
    options:
      cni_version:
        type: str
        description: The release of the plugins. The role has checksums for 1.9.1.
      cni_url:
        type: str
        description: The plugins' archive. By default on GitHub.
      cni_checksum:
        type: str
        description: The archive's digest, as sha256:HEX. By default the built-in one.
      cni_masquerade:
        type: bool
        description: Whether traffic that leaves the pod range takes the node's address.
      cni_sync_seconds:
        type: int
        description: How often a node asks the API for the list of nodes. Raise it in a large cluster.
