---
argument_specs:
  main:
    short_description: An agent that joins a k3s server
    description:
      - Installs a pinned k3s binary, runs it as an agent under systemd, and waits until it is ready.
      - The server is yours. k3s brings its own containerd and kubelet.
    options:
      k3s_agent_version:
        type: str
        description: The release, which must not be newer than the server's. Set it, as the default is past its end of life.
      k3s_agent_arch:
        type: str
        description: The release's architecture. By default rolec_arch.
      k3s_agent_url:
        type: str
        description: The k3s binary. By default on GitHub.
      k3s_agent_checksum:
        type: str
        description: The binary's digest, as sha256:HEX. By default the built-in one.
      k3s_agent_bin_dir:
        type: path
        description: Where k3s and the role's script go. By default /usr/local/bin, or /opt/bin on Flatcar.
      k3s_agent_images:
        type: bool
        description: Whether to install the release's archive of images, for a node that reaches no registry.
      k3s_agent_bundle_images:
        type: bool
        description: Whether an offline bundle installs that archive in any case.
      k3s_agent_images_url:
        type: str
        description: The archive of images. By default on GitHub.
      k3s_agent_images_checksum:
        type: str
        description: The archive's digest, as sha256:HEX. By default the built-in one.
      k3s_agent_server:
        type: str
        description: The server, as https://HOST:6443. It must be set.
      k3s_agent_token:
        type: str
        no_log: true
        description: The token that the server accepts, best kept in a vault. If it is empty, the role reads secrets/k3s/token.
      k3s_agent_node_name:
        type: str
        description: The node's name. By default inventory_hostname. If it is empty, k3s takes the hostname.
      k3s_agent_node_ip:
        type: str
        description: The node's own address, not a NAT one, or two separated by a comma. By default ansible_host, if that is an address. If it is empty, k3s chooses.
      k3s_agent_flannel_interface:
        type: str
        description: The interface for traffic between pods. If it is empty, k3s takes that of the default route.
      k3s_agent_external_cloud_provider:
        type: bool
        description: Whether a cloud's own controller manager initialises the node.
      k3s_agent_kubelet_args:
        type: list
        elements: str
        description: Flags for the kubelet, such as max-pods=200.
      k3s_agent_node_labels:
        type: list
        elements: str
        description: Labels, as KEY=VALUE. Used only when the node first registers.
      k3s_agent_node_taints:
        type: list
        elements: str
        description: Taints, as KEY=VALUE:EFFECT. Used only when the node first registers.
      k3s_agent_config:
        type: dict
        description: More keys for config.yaml, such as with-node-id.
      k3s_agent_environment:
        type: dict
        description: Environment variables of the agent, such as HTTPS_PROXY. Every local user can read them.
      k3s_agent_server_timeout:
        type: int
        description: How many seconds to wait for the server to answer.
      k3s_agent_ready_timeout:
        type: int
        description: How many seconds to wait for the agent to be ready.
