---
- name: Check that the version is whole and pinned
  ansible.builtin.assert:
    that: kubernetes_version_is_whole and kubernetes_checksums | length > 0 and '' not in kubernetes_checksums.values()
    fail_msg: "{{ unpinned if kubernetes_version_is_whole else malformed }}"
    quiet: true
  vars:
    malformed: >-
      kubernetes_version is {{ kubernetes_version }}. Write it as three numbers with no v.
      These are pinned: {{ kubernetes_pinned_versions | join(', ') }}.
    unpinned: >-
      Kubernetes {{ kubernetes_version }} has no checksums. These are pinned for amd64 and arm64: {{ kubernetes_pinned_versions | join(', ') }}.
      Set kubernetes_checksums to {PROGRAM: sha256:DIGEST} for {{ kubernetes_empty_checksums | join(', ') }}, to use another.
      The digests are at https://dl.k8s.io/release/v{{ kubernetes_version }}/bin/linux/ARCH/PROGRAM.sha256.

# Units and scripts name this folder with no quotes.
- name: Check the programs' folder
  ansible.builtin.assert:
    that: kubernetes_bin_dir is match('(/[A-Za-z0-9_.-]+)+\Z')
    fail_msg: Set kubernetes_bin_dir to an absolute path of letters, digits, dots, dashes and underscores.
    quiet: true

- name: Check the form of the ranges
  ansible.builtin.assert:
    that: lookup('vars', item) is match(kubernetes_ipv4_pattern ~ '/([89]|1[0-9]|2[0-8])\Z')
    fail_msg: "{{ item }} is {{ lookup('vars', item) }}. Set it to an IPv4 range from /8 to /28, such as 10.244.0.0/16."
    quiet: true
  loop: [kubernetes_pod_range, kubernetes_service_range]

- name: Check that the ranges start at their first address
  ansible.builtin.assert:
    that:
      - kubernetes_pods.first % kubernetes_pods.size == 0
      - kubernetes_services.first % kubernetes_services.size == 0
    fail_msg: >-
      Write kubernetes_pod_range ({{ kubernetes_pod_range }}) and kubernetes_service_range ({{ kubernetes_service_range }})
      with their first addresses: 10.96.0.0/12, not 10.100.0.0/12.
    quiet: true

- name: Check that the ranges are apart
  ansible.builtin.assert:
    that: >-
      kubernetes_pods.first + kubernetes_pods.size <= kubernetes_services.first or
      kubernetes_services.first + kubernetes_services.size <= kubernetes_pods.first
    fail_msg: >-
      The pod range {{ kubernetes_pod_range }} and the service range {{ kubernetes_service_range }} overlap.
      Change kubernetes_pod_range or kubernetes_service_range.
    quiet: true

- name: Check that each node can have a subnet
  ansible.builtin.assert:
    that: kubernetes_pod_network != 'bridge' or kubernetes_pods.size >= 256
    fail_msg: Each node takes a /24 of kubernetes_pod_range, which is {{ kubernetes_pod_range }}. Make it larger.
    quiet: true

- name: Check that the ranges leave out this node
  ansible.builtin.assert:
    that: not item.value.first <= number | int < item.value.first + item.value.size
    fail_msg: >-
      {{ item.key }} is {{ lookup('vars', item.key) }}, which holds this node's address, {{ kubernetes_node_address }}.
      Choose a range outside the hosts' network.
    quiet: true
  vars:
    octets: "{{ kubernetes_node_address.split('.') | map('int') | list }}"
    number: "{{ ((octets[0] * 256 + octets[1]) * 256 + octets[2]) * 256 + octets[3] }}"
  with_dict:
    kubernetes_pod_range: "{{ kubernetes_pods }}"
    kubernetes_service_range: "{{ kubernetes_services }}"
  when:
    - kubernetes_node_is_listed
    - kubernetes_node_address is match(kubernetes_ipv4_pattern ~ '\Z')

# A play cannot see another's roles, so the inventory says whether the cluster has api_proxy.
- name: Check that all nodes use api_proxy, or none
  ansible.builtin.assert:
    that: (kubernetes_api_endpoint == kubernetes_proxy_endpoint) == (theirs == kubernetes_proxy_endpoint)
    fail_msg: >-
      Only one of this host and {{ kubernetes_control_plane_hosts[0] }} has api_proxy's endpoint, or it is not set in the inventory.
      Every node needs api_proxy, or none. Set kubernetes_api_endpoint for all hosts, in group_vars/all.yml.
    quiet: true
  vars:
    theirs: "{{ hostvars[kubernetes_control_plane_hosts[0]].kubernetes_api_endpoint | default('') }}"
  when: kubernetes_control_plane_hosts | length > 0

# Here, so that an upgrade stops before it drains the node or moves its control plane.
- name: Check that the kubelet can start with this host's cgroups
  when:
    - "'kubelet' in ansible_role_names"
    - kubernetes_minor is version('1.35', '>=')
    - kubelet_config.failCgroupV1 | default(true)
  vars:
    rolec_boot: false
  block:
    - name: Look for cgroup v2
      ansible.builtin.stat:
        path: /sys/fs/cgroup/cgroup.controllers
        get_checksum: false
      register: kubernetes_cgroup_v2

    - name: Check that the host has cgroup v2
      ansible.builtin.assert:
        that: kubernetes_cgroup_v2.stat.exists
        fail_msg: >-
          From Kubernetes 1.35, a kubelet does not start on cgroup v1. Boot this host with cgroup v2,
          or set failCgroupV1 to false in kubelet_config.
        quiet: true

# This reads every node's variables, so the workers, which are many, leave it out.
- name: Check the nodes together
  ansible.builtin.import_tasks: nodes.yml
  when: kubernetes_control_plane_group in group_names
