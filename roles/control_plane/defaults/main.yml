---
# meta/argument_specs.yml describes each variable.

control_plane_apiserver_url: "{{ kubernetes_download_url }}/kube-apiserver"
control_plane_controller_manager_url: "{{ kubernetes_download_url }}/kube-controller-manager"
control_plane_scheduler_url: "{{ kubernetes_download_url }}/kube-scheduler"

control_plane_apiserver_extra_args: []
control_plane_controller_manager_extra_args: []
control_plane_scheduler_extra_args: []

control_plane_etcd_group: "{{ etcd_cluster_group | default('etcd') }}"
control_plane_encrypted_resources: [secrets]

control_plane_extra_sans: []
control_plane_certificate_days: 365
control_plane_signs_certificates: true
control_plane_admin_endpoint: >-
  {{ (kubernetes_control_plane_addresses | first) ~ ':' ~ kubernetes_apiserver_port
     if kubernetes_api_host == '127.0.0.1' else kubernetes_api_endpoint }}

control_plane_dns_service: "{{ skydns_cluster_dns | default(false) | bool and kubernetes_dns_address is string }}"
control_plane_manifests: []
control_plane_health_timeout: 180
