---
# meta/argument_specs.yml describes each variable.

etcd_version: 3.6.14
etcd_arch: "{{ rolec_arch | default('amd64') }}"
etcd_url: https://github.com/etcd-io/etcd/releases/download/v{{ etcd_version }}/{{ etcd_release }}.tar.gz
etcd_checksum: "{{ etcd_pinned_checksums[etcd_release] | default('') }}"

etcd_bin_dir: "{{ '/opt/bin' if etcd_on_flatcar else '/usr/local/bin' }}"
# Flatcar keeps /var/lib/etcd for an etcd of its own.
etcd_user: "{{ 'etcd-server' if etcd_on_flatcar else 'etcd' }}"
etcd_data_dir: /var/lib/{{ 'etcd-server' if etcd_on_flatcar else 'etcd' }}

etcd_cluster_group: etcd
etcd_cluster_token: etcd-cluster
etcd_initial_cluster_state: new
etcd_removed_members: []
etcd_address: "{{ ansible_host | default(inventory_hostname) }}"
etcd_listen_address: "{{ etcd_address if etcd_address is match('[0-9.]+$|.*:') else '0.0.0.0' }}"
etcd_client_port: 2379
etcd_peer_port: 2380

etcd_tls: true
etcd_tls_migration: false
etcd_extra_sans: []
etcd_certificate_days: 365
etcd_health_port: 2381

etcd_environment: {}
etcd_service_options:
  LimitNOFILE: 65536
etcd_health_timeout: 120
etcd_restart_guard: true

etcd_snapshot_schedule: ""
etcd_snapshot_dir: /var/backups/etcd
etcd_snapshot_keep: 5
etcd_snapshot_before_upgrade: true
etcd_restore_from: ""
etcd_restore_revision_bump: 1000000000

etcd_consul_enabled: false
etcd_consul_config_dir: /etc/consul.d
etcd_consul_reload_command: [consul, reload]
