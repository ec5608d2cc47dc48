---
programs: [curl]
after: [etcd]

secrets:
  - ca: kubernetes/ca
    common_name: kubernetes
    days: 3650
    rotation:
      before_issuing: Restart the pods that call the Kubernetes API, since most read its CA only when they start.
      before_dropping: Have certificates that came from a CertificateSigningRequest signed again.
  - ca: kubernetes/front-proxy-ca
    common_name: front-proxy-ca
    days: 3650
    rotation:
      before_issuing: Restart the pods of any aggregated API server that does not reload its CAs.
  - key_pair: kubernetes/service-account
    rotation:
      before_issuing: Give the new public key to whatever checks service accounts' tokens outside the cluster.
      before_dropping: |
        Wait an hour for pods to get new tokens, or a day if some ask for longer ones. Restart pods that read theirs only once.
        Make again any Secret that holds a service account's token, and any token from kubectl create token.
  - token: kubernetes/encryption-key
    format: base64
    bytes: 32
    rotation:
      refused: it encrypts the cluster's Secrets in etcd, and a new key could read none of them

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

releases:
  - name: Kubernetes
    version: "{{ kubernetes_version }}"
    when: kubernetes_version_is_whole
    installed: ["{{ kubernetes_bin_dir }}/kube-apiserver", --version]
