---
skydns_pinned_checksums:
  coredns_1.14.7_linux_amd64: sha256:9a09356438c6d9591cb80011a2a7a52f87fc3a113f6690e41f243f98b98faac9
  coredns_1.14.7_linux_arm64: sha256:bf26782d19b5340e3e6cb50f1ed6df72f58e4a30932c79d167f0f0a8b1e92e16

skydns_is_coredns: "{{ skydns_program == 'coredns' }}"
skydns_coredns_release: coredns_{{ skydns_coredns_version }}_linux_{{ skydns_arch }}
skydns_coredns_url: https://github.com/coredns/coredns/releases/download/v{{ skydns_coredns_version }}/{{ skydns_coredns_release }}.tgz
skydns_download_dir: /var/cache/skydns
skydns_config: "{{ 'Corefile' if skydns_is_coredns else 'skydns.env' }}"
