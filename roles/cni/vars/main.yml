---
cni_pinned_checksums:
  cni-plugins-linux-amd64-v1.9.1: sha256:b98f74a0f8522f0a83867178729c1aa70f2158f90c45a2ca8fa791db1c76b303
  cni-plugins-linux-arm64-v1.9.1: sha256:56171987d3947707c3563db2f4001bccaf50fd63468611b9f3cbecb1375ee7ec

cni_release: cni-plugins-linux-{{ kubernetes_arch }}-v{{ cni_version }}
cni_archive: /var/cache/cni/{{ cni_release }}.tgz
cni_unpacked_mark: .plugins-{{ (cni_checksum | hash('sha256'))[:8] }}
