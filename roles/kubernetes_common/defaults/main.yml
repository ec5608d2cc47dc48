---
# meta/argument_specs.yml describes each variable.

# This stays on 1.34, since a newer rolec must not upgrade a cluster by itself.
kubernetes_version: 1.34.10
kubernetes_arch: "{{ rolec_arch | default('amd64') }}"
kubernetes_download_url: https://dl.k8s.io/release/v{{ kubernetes_version }}/bin/linux/{{ kubernetes_arch }}
kubernetes_checksums: "{{ kubernetes_pinned_checksums[kubernetes_version ~ '-' ~ kubernetes_arch] | default(kubernetes_empty_checksums) }}"
kubernetes_bin_dir: "{{ '/opt/bin' if kubernetes_platform == 'flatcar' else '/usr/local/bin' }}"

kubernetes_pod_network: bridge
kubernetes_pod_range: 10.244.0.0/16
kubernetes_service_range: 10.96.0.0/12
kubernetes_dns_address: "{{ (kubernetes_service_octets[:3] + [kubernetes_service_octets[3] + 10]) | join('.') }}"
kubernetes_dns_domain: cluster.local

kubernetes_control_plane_group: control_plane
kubernetes_worker_group: workers
kubernetes_kubeadm: false
kubernetes_api_endpoint: "{{ kubernetes_control_plane_addresses | first | default('') }}:6443"
kubernetes_apiserver_port: "{{ 6442 if kubernetes_api_endpoint == kubernetes_proxy_endpoint else 6443 }}"

kubernetes_node_name: "{{ inventory_hostname }}"
kubernetes_node_address: "{{ ansible_host | default(inventory_hostname) }}"
kubernetes_cgroup_driver: systemd
kubernetes_pause_image: registry.k8s.io/pause:{{ kubernetes_release.pause }}
