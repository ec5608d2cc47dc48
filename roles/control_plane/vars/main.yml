---
control_plane_local_url: https://127.0.0.1:{{ kubernetes_apiserver_port }}
control_plane_sans: >-
  {{ ([kubernetes_node_address, kubernetes_api_host, control_plane_admin_endpoint.rsplit(':', 1)[0],
       kubernetes_api_service_address, '127.0.0.1', 'localhost', 'kubernetes', 'kubernetes.default',
       'kubernetes.default.svc', 'kubernetes.default.svc.' ~ kubernetes_dns_domain] + control_plane_extra_sans) | unique }}

# The etcd role's defaults are not among another host's variables, so this repeats them.
control_plane_etcd_members: "{{ groups[control_plane_etcd_group] | default([]) }}"
control_plane_etcd_urls: >-
  {%- set urls = [] -%}
  {%- for member in control_plane_etcd_members -%}
  {%- set theirs = hostvars[member] -%}
  {%- set address = theirs.etcd_address | default(theirs.ansible_host) | default(member) -%}
  {%- set _ = urls.append('%s://%s:%s' | format(
        'https' if theirs.etcd_tls | default(etcd_tls) | default(true) | bool else 'http',
        '[' ~ address ~ ']' if ':' in address else address,
        theirs.etcd_client_port | default(etcd_client_port) | default(2379))) -%}
  {%- endfor -%}
  {{ urls }}
control_plane_etcd_tls: "{{ control_plane_etcd_urls | select('match', 'https:') | list | length > 0 }}"

# The members that come too early in their group to complete a quorum.
control_plane_early_members: "{{ control_plane_etcd_members[:control_plane_etcd_members | length // 2] }}"
control_plane_may_be_early: >-
  {{ inventory_hostname in control_plane_early_members
     and kubernetes_control_plane_hosts | difference(control_plane_early_members) | length > 0 }}

# Each program has its own folder in /etc/kubernetes. Its credentials are the
# files there, and where they are in secrets/.
control_plane_programs:
  - name: kube-apiserver
    url: "{{ control_plane_apiserver_url }}"
    config: encryption.yaml
    extra_args: "{{ control_plane_apiserver_extra_args }}"
    credentials: "{{ control_plane_apiserver_credentials | combine(control_plane_etcd_credentials if control_plane_etcd_tls else {}) }}"
  - name: kube-controller-manager
    url: "{{ control_plane_controller_manager_url }}"
    config: kubeconfig
    extra_args: "{{ control_plane_controller_manager_extra_args }}"
    credentials:
      ca.crt: kubernetes/ca.crt
      client.crt: kubernetes/kube-controller-manager.crt
      client.key: kubernetes/kube-controller-manager.key
      service-account.key: kubernetes/service-account.key
  - name: kube-scheduler
    url: "{{ control_plane_scheduler_url }}"
    config: kubeconfig
    extra_args: "{{ control_plane_scheduler_extra_args }}"
    credentials:
      ca.crt: kubernetes/ca.crt
      client.crt: kubernetes/kube-scheduler.crt
      client.key: kubernetes/kube-scheduler.key

control_plane_apiserver_credentials:
  ca.crt: kubernetes/ca.crt
  server.crt: kubernetes/{{ inventory_hostname }}/apiserver.crt
  server.key: kubernetes/{{ inventory_hostname }}/apiserver.key
  kubelet-client.crt: kubernetes/apiserver-kubelet-client.crt
  kubelet-client.key: kubernetes/apiserver-kubelet-client.key
  front-proxy-ca.crt: kubernetes/front-proxy-ca.crt
  front-proxy-client.crt: kubernetes/front-proxy-client.crt
  front-proxy-client.key: kubernetes/front-proxy-client.key
  service-account.pub: kubernetes/service-account.pub
  service-account.key: kubernetes/service-account.key
control_plane_etcd_credentials:
  etcd-ca.crt: "{{ control_plane_etcd_group }}/ca.crt"
  etcd-client.crt: "{{ control_plane_etcd_group }}/kube-apiserver.crt"
  etcd-client.key: "{{ control_plane_etcd_group }}/kube-apiserver.key"
