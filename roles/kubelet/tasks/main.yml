---
- name: Check that there is an API to talk to
  ansible.builtin.assert:
    that: kubernetes_api_endpoint is match('[A-Za-z0-9.-]+:[0-9]+\Z')
    fail_msg: Add a host to the group {{ kubernetes_control_plane_group }}, or set kubernetes_api_endpoint to HOST:PORT.
    quiet: true

- name: Check that the cgroup driver is containerd's
  ansible.builtin.assert:
    that: kubelet_settings.cgroupDriver == kubernetes_cgroup_driver
    fail_msg: Set kubernetes_cgroup_driver, which containerd follows too, and not cgroupDriver in kubelet_config.
    quiet: true

- name: Check that health can be seen
  ansible.builtin.assert:
    that: kubelet_health_port | int > 0 and kubelet_health_host is match(kubernetes_ipv4_pattern ~ '\Z')
    fail_msg: The unit waits for the kubelet's health. In kubelet_config, leave healthzPort on and healthzBindAddress an IPv4 address.
    quiet: true

# A worker's may be known only at boot, where a pattern would cost too much user-data. Its join checks them.
- name: Check the node's name and address
  ansible.builtin.assert:
    that:
      - kubernetes_node_name is match('[a-z0-9][a-z0-9.-]*\Z')
      - kubernetes_node_address is match(kubernetes_ipv4_pattern ~ '\Z')
    fail_msg: >-
      This node is {{ kubernetes_node_name }} at {{ kubernetes_node_address }}. Set kubernetes_node_name to a DNS name
      in lower case, and ansible_host or kubernetes_node_address to an IPv4 address.
    quiet: true
  when: not kubelet_under_kubeadm or kubernetes_control_plane_group in group_names

- name: Check the labels
  ansible.builtin.assert:
    that: kubelet_labels | select('match', 'node-role[.]kubernetes[.]io/') | list == []
    fail_msg: A kubelet refuses to start with a label under node-role.kubernetes.io. Take it out of kubelet_labels, and use kubectl label.
    quiet: true

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ kubernetes_bin_dir }}", /etc/kubernetes, "{{ kubelet_dir }}"]

- name: Create the static pod folder
  ansible.builtin.file:
    path: /etc/kubernetes/manifests
    state: directory
    mode: "0700"

- name: Write the credentials
  ansible.builtin.import_tasks: credentials.yml
  when: not kubelet_under_kubeadm

- name: Write the configuration
  ansible.builtin.copy:
    content: "# Ansible managed\n{{ kubelet_settings | to_nice_yaml(indent=2) }}"
    dest: "{{ kubelet_dir }}/config.yaml"
    mode: "0644"
  notify: Restart kubelet

- name: Write the unit
  ansible.builtin.template:
    src: kubelet.service.j2
    dest: /etc/systemd/system/kubelet.service
    mode: "0644"
  notify: Restart kubelet

- name: Download the kubelet
  ansible.builtin.get_url:
    url: "{{ kubelet_url }}"
    dest: "{{ kubernetes_bin_dir }}/kubelet"
    checksum: "{{ kubernetes_checksums.kubelet }}"
    mode: "0755"
  notify: Restart kubelet

- name: Enable kubelet
  ansible.builtin.systemd:
    name: kubelet.service
    enabled: true

# The handler starts it, so that a new service starts once.
- name: See whether kubelet runs
  ansible.builtin.command: systemctl is-active kubelet.service
  register: kubelet_state
  check_mode: false
  failed_when: false
  changed_when: kubelet_state.rc != 0
  notify: Restart kubelet
  when: not kubelet_under_kubeadm
