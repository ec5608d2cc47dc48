---
# meta/argument_specs.yml describes each variable.

kubelet_url: "{{ kubernetes_download_url }}/kubelet"
kubelet_labels: {}
kubelet_taints: []
kubelet_config: {}
kubelet_extra_args: []
kubelet_health_timeout: 120

kubelet_drain: true
kubelet_drain_timeout: 600
kubelet_upgrades_at_once: 1
