---
argument_specs:
  main:
    short_description: A member of an etcd cluster
    description:
      - Installs a pinned etcd release, runs it under systemd, and waits for a quorum.
      - A new or rebuilt host joins the cluster by itself. The role also removes members, and takes and restores snapshots.
      - Clients and peers need a certificate from the CA in secrets/GROUP/, named after the group of members.
    options:
      etcd_version:
        type: str
        description: The release. The role has checksums for 3.6.14 and 3.5.33.
      etcd_arch:
        type: str
        description: The release's architecture. By default rolec_arch.
      etcd_url:
        type: str
        description: The release's archive. By default on GitHub.
      etcd_checksum:
        type: str
        description: The archive's digest, as sha256:HEX. By default the built-in one.
      etcd_bin_dir:
        type: path
        description: Where etcd, etcdctl and the role's scripts go. By default /usr/local/bin, or /opt/bin on Flatcar.
      etcd_user:
        type: str
        description: The user and group that etcd runs as. By default etcd, or etcd-server on Flatcar.
      etcd_data_dir:
        type: path
        description: The data directory. By default /var/lib/etcd, or /var/lib/etcd-server on Flatcar.
      etcd_cluster_group:
        type: str
        description: The inventory group of the members, and their directory in secrets/. Members take their inventory names.
      etcd_cluster_token:
        type: str
        no_log: false
        description: A name that tells this cluster from others while it forms. It is no secret.
      etcd_initial_cluster_state:
        type: str
        choices: [new, existing]
        description: With new, a host with no data joins the cluster or helps to found it. With existing, it only ever joins.
      etcd_removed_members:
        type: list
        elements: str
        description: The names or IDs of members to remove, which must have left the group.
      etcd_address:
        type: str
        description: The address or name by which others reach this member. Set it in the inventory, where its peers see it. By default ansible_host, or the host's name.
      etcd_listen_address:
        type: str
        description: The IP address to listen on, besides 127.0.0.1. By default etcd_address if that is an IP address, or else 0.0.0.0.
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
        description: More names and addresses for the member's certificate. Peers reject connections from an address that it lacks.
      etcd_certificate_days:
        type: int
        description: How many days a new certificate is valid.
      etcd_health_port:
        type: int
        description: Under TLS, the port on 127.0.0.1 that serves health and metrics without a certificate.
      etcd_environment:
        type: dict
        description: More ETCD_* variables, which override the role's own. Every local user can read them.
      etcd_service_options:
        type: dict
        description: Settings for the unit's [Service] section, written to a drop-in.
      etcd_health_timeout:
        type: int
        description: Seconds to wait for a quorum.
      etcd_restart_guard:
        type: bool
        description: Refuse to restart a member while another is down.
      etcd_snapshot_schedule:
        type: str
        description: When each member takes a snapshot, as systemd's OnCalendar, such as daily. By default never.
      etcd_snapshot_dir:
        type: path
        description: Where snapshots go.
      etcd_snapshot_keep:
        type: int
        description: How many snapshots to keep of each label, such as timer and upgrade.
      etcd_snapshot_before_upgrade:
        type: bool
        description: Whether a member takes a snapshot before its etcd is replaced.
      etcd_restore_from:
        type: str
        description: The path of a snapshot on each member, from which to restore a lost cluster.
      etcd_restore_revision_bump:
        type: int
        description: How far a restore advances the revision. It must exceed the number of writes since the snapshot.
      etcd_consul_enabled:
        type: bool
        description: Whether to register etcd with the host's Consul agent, which you install with enable_local_script_checks.
      etcd_consul_config_dir:
        type: path
        description: The Consul agent's configuration directory.
      etcd_consul_reload_command:
        type: list
        elements: str
        description: The command that reloads the Consul agent.
