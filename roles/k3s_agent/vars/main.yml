---
# Oldest first. Projects name these versions, so none is ever removed.
k3s_agent_pinned_checksums:
  v1.33.13+k3s2-amd64:
    binary: sha256:1572f0f23bd5a844bd405b71875877aacacc7ab79e279d3d73735654c37c7735
  v1.33.13+k3s2-arm64:
    binary: sha256:cf6afb3944f9ecf120fa2837b542479018c08f9ea1d1d181d4a68445e7717a8d
  v1.34.3+k3s1-amd64:
    binary: sha256:f95350e3997165974d1d1406f01aabaf869aed7ca790cc2d83a92a82f26a06c5
    images: sha256:b8dff3265568e1be66ab72ac0ded68bd266fa37a32c010f1253dba6547a49ce8
  v1.34.3+k3s1-arm64:
    binary: sha256:fa37b06df7ae82b46de6679a8682b6ece2adf531709bed6299086716c1038147
    images: sha256:b6cb3c06f19859d3a5fba54b305097e89d2a86b5bce9e8360a46b9d2e67da565
  v1.35.9+k3s1-amd64:
    binary: sha256:897acb21cca57d477a211102251a6591450ce767344a9faaa121a1007ca9fa9a
    images: sha256:7f1cbfea56d38f5e69aec13500a89290119096cc2f5a6d4f542e5f26599977d0
  v1.35.9+k3s1-arm64:
    binary: sha256:6176dd12c512e177af998e6035920f6283c5fdbd5adfdff85c103a7fdf2a00b5
    images: sha256:2c7a2347a7bf7606a40b6d2a8e2f350dfdc47f552c059f4594491934c25a6780
  v1.36.5+k3s1-amd64:
    binary: sha256:d73847bcd3c5fccef0115b372e2f9a91f3032dc84bbf71518a4617565294d313
    images: sha256:7d939471907df2d4e537a9c308bf94173e453fff4a2e9e77e9ae92a64be3007f
  v1.36.5+k3s1-arm64:
    binary: sha256:135e34cb9e8a1cfae3cb55577789e93501efe7edc080a8b2630458a85b07721e
    images: sha256:aeb7b47b0f0cb1356a5f0bc1c11b7c499deceeeafcd411963064e02bfc77da84
  v1.37.1+k3s1-amd64:
    binary: sha256:92b94582eb7b34a8cf532e6006842b9ed215a6783cf56a3dd6271fd35243b2c0
    images: sha256:865b2a63ad7a63fc0db17b7fc2985bf4ae11d5ae93ca1472be6218d20aeb6b23
  v1.37.1+k3s1-arm64:
    binary: sha256:a1561ca4aef8b99f5588a840d4468ac39c8c1cd92470bbcb9634823fa221741a
    images: sha256:b3bd28d3a20144927b25ebb1d255a16ce55bb050b9af5e63abd1bf91c0838fe5
k3s_agent_pinned_versions: "{{ k3s_agent_pinned_checksums | map('regex_replace', '^v|-[^-]+$', '') | unique | list }}"

k3s_agent_release: v{{ (k3s_agent_version | string).lstrip('v') }}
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
