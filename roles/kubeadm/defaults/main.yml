---
# meta/argument_specs.yml describes each variable.

kubeadm_url: "{{ kubernetes_download_url }}/kubeadm"
kubeadm_ignore_preflight_errors: []
kubeadm_timeout: 600
