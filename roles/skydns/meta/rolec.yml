---
programs: [curl]
after: [etcd, control_plane, kubelet]

secrets:
  - ca: "{{ skydns_etcd_group }}/ca"
    common_name: etcd
    days: 3650
    when: skydns_etcd_tls
  - certificate: "{{ skydns_etcd_group }}/skydns"
    issuer: "{{ skydns_etcd_group }}/ca"
    common_name: skydns
    usage: [client]
    days: "{{ skydns_certificate_days }}"
    when: skydns_etcd_tls
  - ca: kubernetes/ca
    common_name: kubernetes
    days: 3650
    when: skydns_cluster_dns | bool
  - certificate: kubernetes/skydns
    issuer: kubernetes/ca
    common_name: skydns
    usage: [client]
    days: "{{ skydns_certificate_days }}"
    when: skydns_cluster_dns | bool
