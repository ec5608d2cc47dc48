---
k3s_agent_pinned_checksums:
  v1.34.3+k3s1-amd64:
    binary: sha256:f95350e3997165974d1d1406f01aabaf869aed7ca790cc2d83a92a82f26a06c5
    images: sha256:b8dff3265568e1be66ab72ac0ded68bd266fa37a32c010f1253dba6547a49ce8
  v1.34.3+k3s1-arm64:
    binary: sha256:fa37b06df7ae82b46de6679a8682b6ece2adf531709bed6299086716c1038147
    images: sha256:b6cb3c06f19859d3a5fba54b305097e89d2a86b5bce9e8360a46b9d2e67da565

k3s_agent_release: v{{ k3s_agent_version.lstrip('v') }}
k3s_agent_release_url: https://github.com/k3s-io/k3s/releases/download/{{ k3s_agent_release | replace('+', '%2B') }}
k3s_agent_pins: "{{ k3s_agent_pinned_checksums[k3s_agent_release ~ '-' ~ k3s_agent_arch] | default({}) }}"
k3s_agent_images_dir: "{{ k3s_agent_config['data-dir'] | default('/var/lib/rancher/k3s') }}/agent/images"

# This may be a name, which k3s does not take for the node's address.
k3s_agent_host: "{{ ansible_host | default(inventory_hostname) }}"

# The keys are the flags of "k3s agent". Empty ones are left out.
k3s_agent_settings:
  server: "{{ k3s_agent_server.rstrip('/') }}"
  token: "{{ (k3s_agent_token or lookup('file', 'secrets/k3s/token')) | trim }}"
  node-name: "{{ k3s_agent_node_name }}"
  node-ip: "{{ k3s_agent_node_ip }}"
  flannel-iface: "{{ k3s_agent_flannel_interface }}"
  node-label: "{{ k3s_agent_node_labels }}"
  node-taint: "{{ k3s_agent_node_taints }}"
  kubelet-arg: >-
    {{ (['cloud-provider=external'] if k3s_agent_external_cloud_provider | bool else []) +
       k3s_agent_kubelet_args | map('regex_replace', '^--', '') | list }}
