---
# The names that kubeadm wants, and the secrets that go there.
kubeadm_control_plane_pki:
  ca.crt: ca.crt
  ca.key: ca.key
  front-proxy-ca.crt: front-proxy-ca.crt
  front-proxy-ca.key: front-proxy-ca.key
  etcd/ca.crt: etcd-ca.crt
  etcd/ca.key: etcd-ca.key
  sa.pub: service-account.pub
  sa.key: service-account.key

kubeadm_control_plane_upgrade_mark: /var/lib/kubelet/kubeadm-upgrading

kubeadm_control_plane_public_endpoint: >-
  {{ kubernetes_control_plane_addresses[0] ~ ':' ~ kubernetes_apiserver_port if kubernetes_api_host == '127.0.0.1' else kubernetes_api_endpoint }}

kubeadm_control_plane_own_settings:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  clusterName: kubernetes
  kubernetesVersion: v{{ kubernetes_version }}
  controlPlaneEndpoint: "{{ kubernetes_api_endpoint }}"
  certificatesDir: /etc/kubernetes/pki
  networking:
    podSubnet: "{{ kubernetes_pod_range }}"
    serviceSubnet: "{{ kubernetes_service_range }}"
    dnsDomain: "{{ kubernetes_dns_domain }}"
  imageRepository: "{{ kubeadm_image_repository }}"
  dns: {imageTag: "{{ kubeadm_coredns_image_tag }}"}
  etcd:
    local: {dataDir: /var/lib/etcd, imageTag: "{{ kubeadm_etcd_image_tag }}"}
  controllerManager:
    extraArgs:
      # The default is under /usr, which may be read-only.
      - {name: flex-volume-plugin-dir, value: "{{ kubelet_settings.volumePluginDir }}"}
kubeadm_control_plane_settings: >-
  {{ kubeadm_control_plane_own_settings | combine(kubeadm_control_plane_config, recursive=true, list_merge='append') }}

kubeadm_control_plane_endpoint:
  advertiseAddress: "{{ kubernetes_node_address }}"
  bindPort: "{{ kubernetes_apiserver_port | int }}"
kubeadm_control_plane_registration:
  name: "{{ kubernetes_node_name | lower }}"
  criSocket: unix://{{ kubernetes_cri_socket }}
  taints: "{{ kubeadm_control_plane_taints }}"
  # Other roles may have static pods of their own.
  ignorePreflightErrors: "{{ ['all'] if 'all' in kubeadm_ignore_preflight_errors else kubeadm_ignore_preflight_errors + ['DirAvailable--etc-kubernetes-manifests'] }}"
