---
argument_specs:
  main:
    short_description: The container runtime of a Kubernetes node
    description:
      - Installs pinned releases of containerd and runc, and runs containerd under systemd.
      - The unit counts as started only when CRI answers.
    options:
      containerd_follows_kubernetes:
        type: bool
        description: Whether to install the release that containerd's makers list for kubernetes_version.
      containerd_version:
        type: str
        description: The release, whose major version decides the configuration's format. By default the listed one with containerd_follows_kubernetes, or else 2.3.4.
      containerd_url:
        type: str
        description: The release's archive. By default on GitHub.
      containerd_checksum:
        type: str
        description: The archive's digest, as sha256:HEX. By default the built-in one.
      containerd_runc_version:
        type: str
        description: The release of runc. The role has checksums for 1.4.3.
      containerd_runc_url:
        type: str
        description: The runc binary. By default on GitHub.
      containerd_runc_checksum:
        type: str
        description: The digest of runc, as sha256:HEX. By default the built-in one.
      containerd_mirrors:
        type: dict
        description: For each registry, such as docker.io or _default for all, a list of URLs to try first. An empty list removes its mirrors. Changes need no restart.
      containerd_runc_options:
        type: dict
        description: More options of the runc runtime, such as BinaryName.
      containerd_cri_config:
        type: dict
        description: More settings for the CRI runtime's table, whichever name that has in this version.
      containerd_config:
        type: dict
        description: More settings for config.toml, which override the role's own. Values cannot be null.
      containerd_environment:
        type: dict
        description: Environment variables of the daemon, such as HTTPS_PROXY. Every local user can read them.
