---
programs: [curl]
after: [control_plane, api_proxy, cni, kubelet]

secrets:
  - {ca: kubernetes/ca, common_name: kubernetes, days: 3650}
  - certificate: kubernetes/kube-proxy
    issuer: kubernetes/ca
    common_name: system:kube-proxy
    usage: [client]
    days: "{{ kube_proxy_certificate_days }}"
