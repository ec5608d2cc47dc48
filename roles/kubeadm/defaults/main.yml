---
# meta/argument_specs.yml describes each variable.

kubeadm_url: "{{ kubernetes_download_url }}/kubeadm"
kubeadm_ignore_preflight_errors: []
kubeadm_timeout: 600

kubeadm_image_repository: registry.k8s.io
kubeadm_etcd_image_tag: "{{ kubernetes_release.etcd }}"
kubeadm_coredns_image_tag: "{{ kubernetes_release.coredns }}"
kubeadm_pause_image_tag: "{{ kubernetes_release.pause }}"
