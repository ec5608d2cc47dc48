---
# meta/argument_specs.yml describes each variable.

kubeadm_url: "{{ kubernetes_download_url }}/kubeadm"
kubeadm_ignore_preflight_errors: []
kubeadm_timeout: 600

kubeadm_image_repository: registry.k8s.io
kubeadm_etcd_image_tag: 3.6.5-0
kubeadm_coredns_image_tag: v1.12.1
kubeadm_pause_image_tag: 3.10.1
