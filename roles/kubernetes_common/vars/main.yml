---
kubernetes_pinned_checksums:
  1.34.10-amd64:
    kubeadm: sha256:7a75c473f72166d3081ed35e627328f3d4ce960d6beff983cb6384a3dc675bf4
    kubectl: sha256:95bd70842bd11a524d24acd5b68726899e3488e153e45e2b4ae846545beda050
    kubelet: sha256:59669fd1233989fda877aa8a785bd56d4c73e739afcd90596c62e0172af2738c
    kube-apiserver: sha256:daef57d947b3f9cf3058e7c9635339ee4a54de7ff2c7d94e0c5721280e088396
    kube-controller-manager: sha256:2096d333229562714e9ea683eeb745d36b49e0d48d871a8f64892bf349c9294b
    kube-proxy: sha256:a57b516767aea789d50786916aadae7988061a48d8691cb76a512bc9f6016521
    kube-scheduler: sha256:bbb86cdc7c0999d1cf6e1bd5fec539b0c80e594ce1b726b98b453f1b825f4d32
  1.34.10-arm64:
    kubeadm: sha256:550f1d6d7e73b91cc77d10f89a94e745d800e49b4b7fc509c1a670ffc6401b1b
    kubectl: sha256:52d3aeefea32fdfa3671ccd636be5da463ddfd0a2fc09d7bcbaedcff4c76cad5
    kubelet: sha256:8f9305c7c639056e9544af4d360119af03c43cec470b2fb28ddaca26525b2564
    kube-apiserver: sha256:23a8e7df99269347c2006a99de4f426fad36f290dcfb70de9ebc25e43d5b6cb5
    kube-controller-manager: sha256:a5439a457c8115e75b4747da90e793ca6d209faf20db04ca273ae1763caec5a1
    kube-proxy: sha256:86dbc6663e3b5ee3baad5110042272a0c05bc5e1c98c5001998f50ed448d863e
    kube-scheduler: sha256:9b18db732f4a7eae3c488fb321f7c848a356e6a7ebd3b2dca1d236fe2788584e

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

# What the control plane must apply for the pod network to work.
kubernetes_pod_network_objects: "{{ kubernetes_bridge_objects if kubernetes_pod_network == 'bridge' else [] }}"
kubernetes_bridge_objects:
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
