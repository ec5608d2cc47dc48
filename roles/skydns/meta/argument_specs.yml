---
argument_specs:
  main:
    short_description: DNS from the /skydns keys in etcd
    description:
      - Runs CoreDNS with its etcd plugin, or the original SkyDNS, as skydns.service.
      - The name db.prod.skydns.local is the key /skydns/local/skydns/prod/db.
      - CoreDNS can also be the DNS of a Kubernetes cluster.
    options:
      skydns_program:
        type: str
        choices: [coredns, skydns]
        description: The server. The original is dormant, has no official download, and speaks only etcd's v2 API.
      skydns_coredns_version:
        type: str
        description: The CoreDNS release. The role has checksums for 1.14.7.
      skydns_arch:
        type: str
        description: The release's architecture. By default rolec_arch.
      skydns_url:
        type: str
        description: The CoreDNS archive, or your build of SkyDNS. By default CoreDNS on GitHub.
      skydns_checksum:
        type: str
        description: The download's digest, as sha256:HEX. By default the built-in one.
      skydns_bin_dir:
        type: path
        description: Where the program goes. By default /usr/local/bin, or /opt/bin on Flatcar.
      skydns_user:
        type: str
        description: The system user, and group, that the server runs as.
      skydns_address:
        type: str
        description: The IP address to listen on. By default ansible_host if that is one, or else 127.0.0.1. Port 53 on 0.0.0.0 collides with systemd-resolved.
      skydns_port:
        type: int
        description: The port to listen on.
      skydns_domain:
        type: str
        description: The domain that is answered from etcd.
      skydns_nameservers:
        type: list
        elements: str
        description: Servers, as IP:PORT, that are asked for all other names.
      skydns_etcd_endpoints:
        type: list
        elements: str
        description: etcd's client URLs. By default the member on this host. With https the server gets a client certificate. A cluster DNS may have none.
      skydns_etcd_group:
        type: str
        description: The inventory group of etcd's members, whose CA issues the client certificate. By default etcd_cluster_group.
      skydns_path_prefix:
        type: str
        description: The first part of every key, without slashes.
      skydns_cluster_dns:
        type: bool
        description: Whether to answer for a Kubernetes cluster too, of which this host is a node. Set it for all hosts.
      skydns_ready_port:
        type: int
        description: The port on 127.0.0.1 where a cluster DNS says whether it has read the cluster's Services.
      skydns_certificate_days:
        type: int
        description: How many days a new client certificate is valid.
      skydns_health_timeout:
        type: int
        description: Seconds to wait until the server is healthy.
