---
argument_specs:
  main:
    short_description: The Kubernetes control plane, as systemd units
    description:
      - Runs kube-apiserver, kube-controller-manager and kube-scheduler, each as a user of its own.
      - Sets up RBAC, the Node authorizer, encryption at rest and the aggregation layer, and applies manifests.
    options:
      control_plane_apiserver_url:
        type: str
        description: The kube-apiserver binary. By default in kubernetes_download_url. Its digest is in kubernetes_checksums.
      control_plane_controller_manager_url:
        type: str
        description: The kube-controller-manager binary. By default in kubernetes_download_url.
      control_plane_scheduler_url:
        type: str
        description: The kube-scheduler binary. By default in kubernetes_download_url.
      control_plane_apiserver_extra_args:
        type: list
        elements: str
        description: More arguments for kube-apiserver, one word each. They come after the role's own.
      control_plane_controller_manager_extra_args:
        type: list
        elements: str
        description: More arguments for kube-controller-manager.
      control_plane_scheduler_extra_args:
        type: list
        elements: str
        description: More arguments for kube-scheduler.
      control_plane_etcd_group:
        type: str
        description: The inventory group with the role etcd, which need not be the control planes. By default etcd_cluster_group.
      control_plane_encrypted_resources:
        type: list
        elements: str
        description: The resources that are encrypted in etcd. What was encrypted cannot be read once its resource leaves the list.
      control_plane_extra_sans:
        type: list
        elements: str
        description: More names and addresses by which clients reach the API.
      control_plane_certificate_days:
        type: int
        description: How many days a new certificate is valid.
      control_plane_signs_certificates:
        type: bool
        description: Whether approved CertificateSigningRequests are signed, which nodes do not need. Only then does the host get the CA's key.
      control_plane_admin_endpoint:
        type: str
        description: The HOST:PORT in "rolec secrets kubeconfig", the same on all control planes. By default kubernetes_api_endpoint, or the first control plane with api_proxy.
      control_plane_dns_service:
        type: bool
        description: Whether to create the Service kube-dns for the role skydns. By default skydns_cluster_dns.
      control_plane_manifests:
        type: list
        elements: raw
        description: What to apply to the cluster. Each is an object, or the YAML text of any number of them.
      control_plane_health_timeout:
        type: int
        description: Seconds to wait for each program, and for the manifests to be accepted.
