---
kubelet_dir: /etc/kubernetes/kubelet
kubelet_under_kubeadm: "{{ 'kubeadm' in ansible_role_names }}"

kubelet_own_config:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  cgroupDriver: "{{ kubernetes_cgroup_driver }}"
  containerRuntimeEndpoint: unix://{{ kubernetes_cri_socket }}
  clusterDNS: "{{ [kubernetes_dns_address] | flatten }}"
  clusterDomain: "{{ kubernetes_dns_domain }}"
  staticPodPath: /etc/kubernetes/manifests
  registerWithTaints: "{{ kubelet_taints }}"
  # The unit links this to the list of servers that pods can reach.
  resolvConf: /run/kubelet-resolv.conf
  # The default is under /usr, which may be read-only.
  volumePluginDir: /var/lib/kubelet/volumeplugins
  # The host may swap. Pods do not, unless memorySwap says so.
  failSwapOn: false

kubelet_kubeadm_credentials:
  authentication: {x509: {clientCAFile: /etc/kubernetes/pki/ca.crt}}
  rotateCertificates: true
kubelet_own_credentials:
  authentication: {x509: {clientCAFile: "{{ kubelet_dir }}/ca.crt"}}
  tlsCertFile: "{{ kubelet_dir }}/kubelet.crt"
  tlsPrivateKeyFile: "{{ kubelet_dir }}/kubelet.key"

kubelet_settings: >-
  {{ kubelet_own_config | combine(kubelet_kubeadm_credentials if kubelet_under_kubeadm else kubelet_own_credentials,
                                  kubelet_config, recursive=true) }}
kubelet_arguments: >-
  {{ (['--node-labels=' ~ kubelet_labels | dictsort | map('join', '=') | join(',')] if kubelet_labels else []) + kubelet_extra_args }}
kubelet_health_host: "{{ kubelet_settings.healthzBindAddress | default('0.0.0.0') | regex_replace('^0[.]0[.]0[.]0$', '127.0.0.1') }}"
kubelet_health_port: "{{ kubelet_settings.healthzPort | default(10248) | int }}"

kubelet_version: "{{ (kubernetes_version | string).lstrip('v') }}"
# Only tasks with "rolec_boot: false" may read this.
kubelet_is_to_upgrade: "{{ 'due' in kubelet_upgrade.stdout }}"
kubelet_upgrade_mark: "{{ kubelet_dir }}/upgrading"
kubelet_upgrade_environment:
  NODE_NAME: "{{ kubernetes_node_name }}"
  BIN_DIR: "{{ kubernetes_bin_dir }}"
  VERSION: "{{ kubelet_version }}"
  MARK: "{{ kubelet_upgrade_mark }}"
  AT_ONCE: "{{ kubelet_upgrades_at_once | int }}"
  DRAIN: "{{ 'yes' if kubelet_drain | bool else 'no' }}"
  DRAIN_TIMEOUT: "{{ kubelet_drain_timeout | int }}"
  HEALTH_TIMEOUT: "{{ kubelet_health_timeout | int }}"

kubelet_is_control_plane: "{{ kubernetes_control_plane_group in group_names }}"
kubelet_client_files: >-
  {{ ['/var/lib/kubelet/pki/kubelet-client-current.pem'] * 2 if kubelet_under_kubeadm
     else [kubelet_dir ~ '/kubelet.crt', kubelet_dir ~ '/kubelet.key'] }}
kubelet_api_servers: >-
  {{ (kubernetes_control_plane_addresses | map('regex_replace', '$', ':' ~ kubernetes_apiserver_port) | list + [kubernetes_api_endpoint]) | unique }}

kubelet_minor: "{{ kubelet_version.split('.')[1] }}"
# Role defaults are not among another host's variables, so this repeats kubernetes_version's. If this host lacks it too, both have the play's.
kubelet_control_plane_minors: >-
  {%- set usual = '1.34' if hostvars[inventory_hostname].kubernetes_version is defined else kubernetes_version -%}
  {%- set minors = [] -%}
  {%- for host in kubernetes_control_plane_hosts -%}
  {%- set _ = minors.append((hostvars[host].kubernetes_version | default(usual) | string).split('.')[1] | int) -%}
  {%- endfor -%}
  {{ minors }}
