---
- name: Check that there is an API to talk to
  ansible.builtin.assert:
    that: kubernetes_api_endpoint is match('[A-Za-z0-9.-]+:[0-9]+\Z')
    fail_msg: Add a host to the group {{ kubernetes_control_plane_group }}, or set kubernetes_api_endpoint to HOST:PORT.
    quiet: true

- name: Check that the node has the proxy that it is to talk to
  ansible.builtin.assert:
    that: "'api_proxy' in ansible_role_names"
    fail_msg: kubernetes_api_endpoint is api_proxy's, 127.0.0.1:6443, but this play lacks that role. Add api_proxy to its roles.
    quiet: true
  when: kubernetes_api_endpoint == kubernetes_proxy_endpoint and kubernetes_apiserver_port | int != 6443

- name: Check that kubeadm's credentials are left alone
  ansible.builtin.assert:
    that: kubelet_under_kubeadm or not kubernetes_kubeadm | bool
    fail_msg: >-
      kubernetes_kubeadm says that this host is kubeadm's, and the role kubelet alone would overwrite its kubelet.conf.
      Use kubeadm_worker or kubeadm_control_plane in this play: they apply the kubelet's settings too.
    quiet: true

# The check above depends on it, in other plays and playbooks.
- name: Check that the inventory knows of kubeadm
  ansible.builtin.assert:
    that: hostvars[inventory_hostname].kubernetes_kubeadm | default(false) | bool
    fail_msg: >-
      This play has a kubeadm role. Set kubernetes_kubeadm to true in the inventory, as in group_vars/all.yml,
      so that no other play overwrites kubeadm's kubelet.conf.
    quiet: true
  when: kubelet_under_kubeadm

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

# In a group's config, the join checks them.
- name: Check the node's name and address
  ansible.builtin.assert:
    that:
      - kubernetes_node_name is match('[a-z0-9][a-z0-9.-]*\Z')
      - kubernetes_node_address is match(kubernetes_ipv4_pattern ~ '\Z')
    fail_msg: >-
      This node is {{ kubernetes_node_name }} at {{ kubernetes_node_address }}. Set kubernetes_node_name to a DNS name
      in lower case, and ansible_host or kubernetes_node_address to an IPv4 address.
    quiet: true
  when: kubernetes_node_is_listed or not kubelet_under_kubeadm

- name: Check the labels
  ansible.builtin.assert:
    that: kubelet_labels | select('match', 'node-role[.]kubernetes[.]io/') | list == []
    fail_msg: A kubelet refuses to start with a label under node-role.kubernetes.io. Take it out of kubelet_labels, and use kubectl label.
    quiet: true

- name: Check the pace of upgrades
  ansible.builtin.assert:
    that: kubelet_upgrades_at_once | int > 0
    fail_msg: Set kubelet_upgrades_at_once to 1 or more.
    quiet: true

- name: Prepare for an upgrade
  vars:
    rolec_boot: false
  block:
    - name: Look whether the kubelet's release changes
      ansible.builtin.script: upgrade-is-due.sh {{ kubernetes_bin_dir }}/kubelet {{ kubelet_version | quote }} {{ kubelet_upgrade_mark }}
      register: kubelet_upgrade
      changed_when: false
      check_mode: false

    # This host's API server and containerd come first. The kubelet's new settings come after, as the old one may refuse them.
    - name: Restart what the next kubelet needs
      ansible.builtin.meta: flush_handlers
      when: kubelet_is_to_upgrade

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
    content: "# Ansible managed\n{{ kubelet_yaml if kubelet_yaml is not search(kubernetes_misread_yaml) else kubelet_settings | to_nice_json(ensure_ascii=false) }}"
    dest: "{{ kubelet_dir }}/config.yaml"
    mode: "0644"
  vars:
    kubelet_yaml: "{{ kubelet_settings | to_nice_yaml(indent=2) }}"
  notify: Restart kubelet

- name: Write the unit
  ansible.builtin.template:
    src: kubelet.service.j2
    dest: /etc/systemd/system/kubelet.service
    mode: "0644"
  notify: Restart kubelet

- name: Install or upgrade the kubelet
  ansible.builtin.import_tasks: program.yml
  when: ansible_role_names | intersect(['kubeadm_control_plane', 'kubeadm_worker']) == []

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
