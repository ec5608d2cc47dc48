---
kubernetes_platform: "{{ rolec_platform | default('generic') }}"
kubernetes_has_packages: "{{ kubernetes_platform not in ['flatcar', 'fcos'] }}"
kubernetes_has_apt: "{{ kubernetes_platform is match('debian-|ubuntu-') }}"
# The module package would take a sixth of the 16 KiB that AWS allows a node's user-data.
kubernetes_install_command: "{{ kubernetes_installers[kubernetes_platform] | default(kubernetes_installers['apt' if kubernetes_has_apt else 'dnf']) }}"
kubernetes_installers:
  apt: "{{ kubernetes_apt_refresh }} && apt-get install -qy -oDPkg::Lock::Timeout=60"
  dnf: dnf install -y
  generic: "tool=dnf; [ ! -f /etc/debian_version ] || { tool='apt-get -oDPkg::Lock::Timeout=60'; {{ kubernetes_apt_refresh }}; } && $tool install -qy"
kubernetes_apt_refresh: export DEBIAN_FRONTEND=noninteractive; dpkg --configure -a; apt-get update -q
kubernetes_cri_socket: /run/containerd/containerd.sock

kubernetes_control_plane_hosts: "{{ groups[kubernetes_control_plane_group] | default([]) }}"
# Role defaults are not among another host's variables, so this repeats kubernetes_node_address's.
kubernetes_control_plane_addresses: >-
  {%- set addresses = [] -%}
  {%- for host in kubernetes_control_plane_hosts -%}
  {%- set _ = addresses.append(hostvars[host].kubernetes_node_address | default(hostvars[host].ansible_host) | default(host)) -%}
  {%- endfor -%}
  {{ addresses }}
kubernetes_worker_hosts: "{{ groups[kubernetes_worker_group] | default([]) | reject('in', kubernetes_control_plane_hosts) | list }}"
# The one config of a group is for a host that no inventory file lists, and whose name and address are
# known only at boot. Checking them there would cost too much user-data.
kubernetes_node_is_listed: "{{ 'inventory_file' in hostvars[inventory_hostname] | list }}"
kubernetes_proxy_endpoint: 127.0.0.1:6443
# A control plane's kubelet and kube-proxy use its own API server: during an upgrade, another's may be older than they are.
kubernetes_node_endpoint: >-
  {{ kubernetes_node_address ~ ':' ~ kubernetes_apiserver_port
     if kubernetes_control_plane_group in group_names and not kubernetes_kubeadm | bool else kubernetes_api_endpoint }}
kubernetes_api_host: "{{ kubernetes_api_endpoint.rsplit(':', 1)[0] }}"
kubernetes_api_service_address: "{{ (kubernetes_service_octets[:3] + [kubernetes_service_octets[3] + 1]) | join('.') }}"

kubernetes_ipv4_pattern: '((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])'
kubernetes_pod_octets: "{{ kubernetes_pod_range.split('/')[0].split('.') | map('int') | list }}"
kubernetes_service_octets: "{{ kubernetes_service_range.split('/')[0].split('.') | map('int') | list }}"
# Each range as numbers: its first address, and how many it has.
kubernetes_pods:
  first: "{{ ((kubernetes_pod_octets[0] * 256 + kubernetes_pod_octets[1]) * 256 + kubernetes_pod_octets[2]) * 256 + kubernetes_pod_octets[3] }}"
  size: "{{ 2 ** (32 - kubernetes_pod_range.split('/')[1] | int) }}"
kubernetes_services:
  first: "{{ ((kubernetes_service_octets[0] * 256 + kubernetes_service_octets[1]) * 256 + kubernetes_service_octets[2]) * 256 + kubernetes_service_octets[3] }}"
  size: "{{ 2 ** (32 - kubernetes_service_range.split('/')[1] | int) }}"

# Strings that to_nice_yaml leaves bare and Go reads as booleans or numbers, such as y, 1e9 and 089.
# A document that has one is written as JSON.
kubernetes_misread_yaml: '(?m)(^| )([yYnN]|[-+]?([0-9_.]+[eE][-+]?[0-9]+|0[0-9_]*[89][0-9_]*|0[oOXB][0-9a-fA-F_]+|[.][0-9]+))(:|$)'

# Nodes list each other, for the bridge's routes and to take turns in an upgrade. The control plane applies this.
kubernetes_node_objects:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: cni-routes}
    rules:
      - {apiGroups: [""], resources: [nodes], verbs: [list]}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: cni-routes}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cni-routes}
    subjects:
      - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:nodes"}
