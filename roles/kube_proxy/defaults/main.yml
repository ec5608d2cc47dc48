---
# meta/argument_specs.yml describes each variable.

kube_proxy_url: "{{ kubernetes_download_url }}/kube-proxy"
kube_proxy_mode: iptables
kube_proxy_config: {}
kube_proxy_extra_args: []
kube_proxy_certificate_days: 365
kube_proxy_health_timeout: 180
