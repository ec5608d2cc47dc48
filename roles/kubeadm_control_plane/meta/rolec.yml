---
programs: [curl]
after: [api_proxy]
live: ["{{ kubeadm_control_plane_upgrade_mark }}"]
secrets:
  - ca: kubernetes/ca
    common_name: kubernetes
    days: 3650
    rotation: &kubeadm
      refused: kubeadm keeps its own copies, and signs certificates with them that a rollout would not replace
  - {ca: kubernetes/front-proxy-ca, common_name: front-proxy-ca, days: 3650, rotation: *kubeadm}
  - {ca: kubernetes/etcd-ca, common_name: etcd-ca, days: 3650, rotation: *kubeadm}
  - key_pair: kubernetes/service-account
    rotation:
      refused: kubeadm keeps its own copy, which a rollout would not make the control planes read again
  - certificate: kubernetes/admin
    issuer: kubernetes/ca
    common_name: kubernetes-admin
    organization: "system:masters"
    usage: [client]
    days: 365
    kubeconfig:
      cluster: "{{ kubeadm_control_plane_settings.clusterName }}"
      server: "https://{{ kubeadm_control_plane_public_endpoint }}"
images:
  - "{{ kubeadm_image_repository }}/kube-apiserver:v{{ kubernetes_version }}"
  - "{{ kubeadm_image_repository }}/kube-controller-manager:v{{ kubernetes_version }}"
  - "{{ kubeadm_image_repository }}/kube-scheduler:v{{ kubernetes_version }}"
  - "{{ kubeadm_image_repository }}/etcd:{{ kubeadm_etcd_image_tag }}"
releases:
  - name: Kubernetes
    version: "{{ kubernetes_version }}"
    installed: [sed, -n, "s/^ *image: .*://p", /etc/kubernetes/manifests/kube-apiserver.yaml]
  - name: kubeadm's etcd
    version: "{{ kubeadm_control_plane_settings.etcd.local.imageTag }}"
    installed: [sed, -n, "s/^ *image: .*://p", /etc/kubernetes/manifests/etcd.yaml]
warnings:
  - name: even-members
    when: kubernetes_control_plane_hosts | length is even and kubernetes_control_plane_hosts | length > 0
    message: >-
      the control planes' etcd has an even number of members, {{ kubernetes_control_plane_hosts | length }}, which survive
      no more failures than {{ kubernetes_control_plane_hosts | length - 1 }} would
    hint: add a host to the group {{ kubernetes_control_plane_group }}, or take one out
certificates:
  - path: [/etc/kubernetes/pki/front-proxy-ca.crt, /etc/kubernetes/pki/etcd/ca.crt]
    renew: renew the CA in the project, roll out, and copy it here from {{ kubeadm_dir }}/pki
  - path:
      - /etc/kubernetes/pki
      - /etc/kubernetes/admin.conf
      - /etc/kubernetes/super-admin.conf
      - /etc/kubernetes/controller-manager.conf
      - /etc/kubernetes/scheduler.conf
    renew: run "kubeadm certs renew all" on the host and restart its control plane's pods, or upgrade the cluster
