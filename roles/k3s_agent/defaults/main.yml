---
# meta/argument_specs.yml describes each variable.

# This stays on 1.34, since a newer rolec must not upgrade a cluster by itself.
k3s_agent_version: 1.34.3+k3s1
k3s_agent_arch: "{{ rolec_arch | default('amd64') }}"
k3s_agent_url: "{{ k3s_agent_release_url }}/{{ 'k3s' if k3s_agent_arch == 'amd64' else 'k3s-' ~ k3s_agent_arch }}"
k3s_agent_checksum: "{{ k3s_agent_pins.binary | default('') }}"
k3s_agent_bin_dir: "{{ '/opt/bin' if rolec_platform | default('generic') == 'flatcar' else '/usr/local/bin' }}"

k3s_agent_images: false
k3s_agent_bundle_images: true
k3s_agent_images_url: "{{ k3s_agent_release_url }}/k3s-airgap-images-{{ k3s_agent_arch }}.tar.zst"
k3s_agent_images_checksum: "{{ k3s_agent_pins.images | default('') }}"

k3s_agent_server: ""
k3s_agent_token: ""

k3s_agent_node_name: "{{ inventory_hostname }}"
k3s_agent_node_ip: "{{ k3s_agent_host if ':' in k3s_agent_host or not k3s_agent_host.strip('0123456789.') else '' }}"
k3s_agent_flannel_interface: ""
k3s_agent_external_cloud_provider: false
k3s_agent_kubelet_args: []
k3s_agent_node_labels: []
k3s_agent_node_taints: []
k3s_agent_config: {}
k3s_agent_environment: {}

k3s_agent_server_timeout: 180
k3s_agent_ready_timeout: 300
