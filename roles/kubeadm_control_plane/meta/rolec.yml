---
preload: true
after: [api_proxy]
secrets:
  - {ca: kubernetes/ca, common_name: kubernetes, days: 3650}
  - {ca: kubernetes/front-proxy-ca, common_name: front-proxy-ca, days: 3650}
  - {ca: kubernetes/etcd-ca, common_name: etcd-ca, days: 3650}
  - {key_pair: kubernetes/service-account}
  - certificate: kubernetes/admin
    issuer: kubernetes/ca
    common_name: kubernetes-admin
    organization: "system:masters"
    usage: [client]
    days: 365
    kubeconfig:
      cluster: "{{ kubeadm_control_plane_settings.clusterName }}"
      server: "https://{{ kubeadm_control_plane_public_endpoint }}"
