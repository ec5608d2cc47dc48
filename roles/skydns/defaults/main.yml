---
# meta/argument_specs.yml describes each variable.

skydns_program: coredns
skydns_coredns_version: 1.14.7
skydns_arch: "{{ rolec_arch | default('amd64') }}"
skydns_url: "{{ skydns_coredns_url if skydns_is_coredns else '' }}"
skydns_checksum: "{{ skydns_pinned_checksums[skydns_coredns_release] | default('') if skydns_is_coredns else '' }}"

skydns_bin_dir: "{{ '/opt/bin' if rolec_platform | default('generic') == 'flatcar' else '/usr/local/bin' }}"
skydns_user: skydns

skydns_address: "{{ ansible_host if ansible_host | default('') is match('[0-9.]+$|.*:') else '127.0.0.1' }}"
skydns_port: 53
skydns_domain: skydns.local
skydns_nameservers: []
skydns_etcd_endpoints: ["{{ skydns_local_etcd_scheme }}://127.0.0.1:{{ etcd_client_port | default(2379) }}"]
skydns_etcd_group: "{{ etcd_cluster_group | default('etcd') }}"
skydns_path_prefix: skydns

skydns_cluster_dns: false
skydns_ready_port: 8181
skydns_certificate_days: 365
skydns_health_timeout: 120
