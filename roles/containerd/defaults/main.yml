---
# meta/argument_specs.yml describes each variable.

containerd_follows_kubernetes: false
# Otherwise this stays on 2.3, since a newer rolec must not move a cluster by itself.
containerd_version: "{{ kubernetes_release.containerd if containerd_follows_kubernetes | bool else '2.3.4' }}"
# The static build, as the other needs a newer glibc than Enterprise Linux 9 has.
containerd_url: https://github.com/containerd/containerd/releases/download/v{{ containerd_version }}/{{ containerd_release }}.tar.gz
containerd_checksum: "{{ containerd_pinned_checksums[containerd_release] | default('') }}"

containerd_runc_version: 1.4.3
containerd_runc_url: https://github.com/opencontainers/runc/releases/download/v{{ containerd_runc_version }}/runc.{{ kubernetes_arch }}
containerd_runc_checksum: "{{ containerd_pinned_checksums[containerd_runc_release] | default('') }}"

containerd_mirrors: {}
containerd_runc_options: {}
containerd_cri_config: {}
containerd_config: {}
containerd_environment: {}
