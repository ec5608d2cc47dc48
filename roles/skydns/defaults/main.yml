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
skydns_etcd_endpoints: ["http://127.0.0.1:{{ etcd_client_port | default(2379) }}"]
skydns_path_prefix: skydns
