---
kube_proxy_dir: /etc/kubernetes/kube-proxy

kube_proxy_own_config:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  clientConnection: {kubeconfig: "{{ kube_proxy_dir }}/kubeconfig"}
  hostnameOverride: "{{ kubernetes_node_name }}"
  clusterCIDR: "{{ kubernetes_pod_range }}"
  mode: "{{ kube_proxy_mode }}"
kube_proxy_settings: "{{ kube_proxy_own_config | combine(kube_proxy_config, recursive=true) }}"
kube_proxy_health_address: >-
  {{ kube_proxy_config.healthzBindAddress | default('0.0.0.0', true)
     | regex_replace('^([0-9.]+)$', '\1:10256') | regex_replace('^0[.]0[.]0[.]0:', '127.0.0.1:') }}
