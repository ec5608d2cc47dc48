---
skydns_pinned_checksums:
  coredns_1.14.7_linux_amd64: sha256:9a09356438c6d9591cb80011a2a7a52f87fc3a113f6690e41f243f98b98faac9
  coredns_1.14.7_linux_arm64: sha256:bf26782d19b5340e3e6cb50f1ed6df72f58e4a30932c79d167f0f0a8b1e92e16

skydns_is_coredns: "{{ skydns_program == 'coredns' }}"
skydns_coredns_release: coredns_{{ skydns_coredns_version }}_linux_{{ skydns_arch }}
skydns_coredns_url: https://github.com/coredns/coredns/releases/download/v{{ skydns_coredns_version }}/{{ skydns_coredns_release }}.tgz
skydns_download_dir: /var/cache/skydns
skydns_config: "{{ 'Corefile' if skydns_is_coredns else 'skydns.env' }}"

# The etcd role may be in another play, where its defaults cannot be seen.
skydns_local_etcd_scheme: >-
  {{ 'https' if etcd_tls | default(inventory_hostname in groups[skydns_etcd_group] | default([])) | bool else 'http' }}
skydns_etcd_tls: "{{ skydns_etcd_endpoints | select('match', 'https://') | list | length > 0 }}"

# Files in /etc/skydns, and where they are in secrets/.
skydns_etcd_credentials:
  etcd-ca.crt: "{{ skydns_etcd_group }}/ca.crt"
  etcd.crt: "{{ skydns_etcd_group }}/skydns.crt"
  etcd.key: "{{ skydns_etcd_group }}/skydns.key"
skydns_cluster_credentials:
  kubernetes-ca.crt: kubernetes/ca.crt
  kubernetes.crt: kubernetes/skydns.crt
  kubernetes.key: kubernetes/skydns.key
skydns_credentials: >-
  {{ (skydns_etcd_credentials if skydns_etcd_tls else {})
     | combine(skydns_cluster_credentials if skydns_cluster_dns | bool else {}) }}
