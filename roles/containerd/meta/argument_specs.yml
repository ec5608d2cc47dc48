---
argument_specs:
  main:
    short_description: The container runtime of a Kubernetes node
    description:
      - Installs pinned releases of containerd and runc, and runs containerd under systemd.
      - The unit counts as started only when CRI answers.
    options:
      containerd_version:
        type: str
        description: The release, whose major version decides the configuration's format. The role has checksums for 2.3.4.
      containerd_url:
        type: str
        description: Where the release's archive is downloaded from.
      containerd_checksum:
        type: str
        description: The archive's digest, as sha256:HEX.
      containerd_runc_version:
        type: str
        description: The release of runc. The role has checksums for 1.4.3.
      containerd_runc_url:
        type: str
        description: Where runc is downloaded from.
      containerd_runc_checksum:
        type: str
        description: The digest of runc, as sha256:HEX.
      containerd_mirrors:
        type: dict
        description: For a registry such as docker.io, the URLs to try before it.
      containerd_runc_options:
        type: dict
        description: More options of the runc runtime, such as BinaryName.
      containerd_cri_config:
        type: dict
        description: More settings for the CRI runtime's table, whichever name that has in this version.
      containerd_config:
        type: dict
        description: More settings for config.toml. They override the role's own.
      containerd_environment:
        type: dict
        description: Environment variables of the daemon, such as HTTPS_PROXY. Every local user can read them.
