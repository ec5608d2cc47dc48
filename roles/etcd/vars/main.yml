---
etcd_pinned_checksums:
  etcd-v3.6.14-linux-amd64: sha256:ffe840ff9295808e88cce2794a18a5ac87f12a5203c8314d0bf6aa119b41bac5
  etcd-v3.6.14-linux-arm64: sha256:fa1b80565ee6fc2df1ae6f57a508b221f3ecc7d591c317c581cd8281b0842b3e
  etcd-v3.5.33-linux-amd64: sha256:5025b5b24d81a9616b6e284ccd439b9a3df055ef8fdcdc142af3ec8f6a3b3c95
  etcd-v3.5.33-linux-arm64: sha256:0764c5c0acef155f4bfa0487791cc5776adef66315bf16ec0653883bfd463a90

etcd_release: etcd-v{{ etcd_version }}-linux-{{ etcd_arch }}
etcd_download_dir: /var/cache/etcd
etcd_on_flatcar: "{{ rolec_platform | default('generic') == 'flatcar' }}"

etcd_members: "{{ groups[etcd_cluster_group] | default([]) }}"
etcd_quorum: "{{ etcd_members | length // 2 + 1 }}"

etcd_scheme: "{{ 'https' if etcd_tls | bool else 'http' }}"
etcd_has_certificate: "{{ etcd_tls | bool or etcd_tls_migration | bool }}"
etcd_certificate: "{{ etcd_cluster_group }}/{{ inventory_hostname }}/member"
etcd_pki_dir: /etc/etcd/pki
etcd_libexec_dir: "{{ (etcd_bin_dir ~ '/../libexec') | normpath }}"

# The scripts are installed without these, which would cost user-data.
etcd_script_comments: '(?m)^\t*# (?!Ansible).*\n'
