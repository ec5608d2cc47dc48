---
argument_specs:
  main:
    short_description: DNS from the /skydns keys in etcd
    description:
      - Runs CoreDNS with its etcd plugin, or the original SkyDNS, as skydns.service.
      - The name db.prod.skydns.local is the key /skydns/local/skydns/prod/db.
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
        description: The release's architecture. Follows rolec_arch.
      skydns_url:
        type: str
        description: Where the CoreDNS archive, or your build of the SkyDNS program, is downloaded from.
      skydns_checksum:
        type: str
        description: The download's digest, as sha256:HEX.
      skydns_bin_dir:
        type: path
        description: Where the program goes.
      skydns_user:
        type: str
        description: The system user, and group, that the server runs as.
      skydns_address:
        type: str
        description: The IP address to listen on. Port 53 on 0.0.0.0 collides with systemd-resolved.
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
        description: etcd's client URLs.
      skydns_path_prefix:
        type: str
        description: The first part of every key, without slashes.
