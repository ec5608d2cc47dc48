---
argument_specs:
  main:
    short_description: A member of a static etcd cluster
    description:
      - Installs a pinned etcd release, runs it under systemd, and waits for a quorum.
      - Clients and peers need a certificate from the CA in secrets/GROUP/, named after the group of members.
    options:
      etcd_version:
        type: str
        description: The release. The role has checksums for 3.6.14 and 3.5.33.
      etcd_arch:
        type: str
        description: The release's architecture. Follows rolec_arch.
      etcd_url:
        type: str
        description: Where the release's archive is downloaded from.
      etcd_checksum:
        type: str
        description: The archive's digest, as sha256:HEX.
      etcd_bin_dir:
        type: path
        description: Where etcd, etcdctl and the role's scripts go.
      etcd_user:
        type: str
        description: The system user, and group, that etcd runs as. One that exists is used as it is.
      etcd_data_dir:
        type: path
        description: Where etcd keeps its data.
      etcd_cluster_group:
        type: str
        description: The inventory group whose hosts are the members.
      etcd_cluster_token:
        type: str
        no_log: false
        description: A name that tells this cluster from others while it forms. It is no secret.
      etcd_initial_cluster_state:
        type: str
        choices: [new, existing]
        description: What a first start expects. Use existing for a host added with "etcdctl member add".
      etcd_address:
        type: str
        description: The address or name by which others reach this member. Set it in the inventory, where its peers see it.
      etcd_listen_address:
        type: str
        description: The IP address to listen on. Clients can use 127.0.0.1 as well.
      etcd_client_port:
        type: int
        description: The port for clients.
      etcd_peer_port:
        type: int
        description: The port for peers, the same on all members.
      etcd_tls:
        type: bool
        description: Whether clients and peers use mutual TLS. Otherwise they speak plain HTTP, with no authentication.
      etcd_tls_migration:
        type: bool
        description: Whether a member on plain HTTP gets a certificate, to reach the peers that have moved to TLS.
      etcd_extra_sans:
        type: list
        elements: str
        description: More names and addresses for the member's certificate, such as the one that its connections come from.
      etcd_certificate_days:
        type: int
        description: How long a new certificate is valid.
      etcd_health_port:
        type: int
        description: Under TLS, the port on 127.0.0.1 that serves health and metrics without a certificate.
      etcd_environment:
        type: dict
        description: More ETCD_* variables. They override the role's own.
      etcd_service_options:
        type: dict
        description: Settings for the unit's [Service] section, written to a drop-in.
      etcd_health_timeout:
        type: int
        description: Seconds to wait for a quorum.
      etcd_restart_guard:
        type: bool
        description: Refuse to restart a member while another is down.
      etcd_consul_enabled:
        type: bool
        description: Whether to register etcd with the host's Consul agent, which needs enable_local_script_checks.
      etcd_consul_config_dir:
        type: path
        description: The agent's configuration folder.
      etcd_consul_reload_command:
        type: list
        elements: str
        description: The command that has the agent read that folder again.
