---
programs: [curl]
after: [etcd]

secrets:
  - {ca: kubernetes/ca, common_name: kubernetes, days: 3650}
  - {ca: kubernetes/front-proxy-ca, common_name: front-proxy-ca, days: 3650}
  - {key_pair: kubernetes/service-account}
  - {token: kubernetes/encryption-key, format: base64, bytes: 32}

  - certificate: kubernetes/{{ inventory_hostname }}/apiserver
    issuer: kubernetes/ca
    common_name: kube-apiserver
    usage: [server]
    sans: "{{ control_plane_sans }}"
    days: "{{ control_plane_certificate_days }}"
  - certificate: kubernetes/apiserver-kubelet-client
    issuer: kubernetes/ca
    common_name: kube-apiserver-kubelet-client
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
  - certificate: kubernetes/front-proxy-client
    issuer: kubernetes/front-proxy-ca
    common_name: front-proxy-client
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
  - certificate: kubernetes/kube-controller-manager
    issuer: kubernetes/ca
    common_name: system:kube-controller-manager
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
  - certificate: kubernetes/kube-scheduler
    issuer: kubernetes/ca
    common_name: system:kube-scheduler
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
  - certificate: kubernetes/admin
    issuer: kubernetes/ca
    common_name: kubernetes-admin
    organization: system:masters
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
    kubeconfig: {cluster: kubernetes, server: "https://{{ control_plane_admin_endpoint }}"}

  - ca: "{{ control_plane_etcd_group }}/ca"
    common_name: etcd
    days: 3650
    when: control_plane_etcd_tls
  - certificate: "{{ control_plane_etcd_group }}/kube-apiserver"
    issuer: "{{ control_plane_etcd_group }}/ca"
    common_name: kube-apiserver
    usage: [client]
    days: "{{ control_plane_certificate_days }}"
    when: control_plane_etcd_tls
