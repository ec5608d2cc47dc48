---
- name: Check that this host is a control plane
  ansible.builtin.assert:
    that: kubernetes_control_plane_group in group_names
    fail_msg: Add this host to the group {{ kubernetes_control_plane_group }}, or set kubernetes_control_plane_group.
    quiet: true

- name: Check that the control planes know each other
  ansible.builtin.assert:
    that:
      - kubernetes_control_plane_addresses | reject('match', kubernetes_ipv4_pattern ~ '\Z') | list == []
      - kubernetes_control_plane_addresses | unique | length == kubernetes_control_plane_addresses | length
      - kubernetes_node_address == kubernetes_control_plane_addresses[kubernetes_control_plane_hosts.index(inventory_hostname)]
    fail_msg: >-
      The control planes have the addresses {{ kubernetes_control_plane_addresses | join(', ') }}.
      Give each an IPv4 address of its own in the inventory, as ansible_host or kubernetes_node_address.
    quiet: true

- name: Check the cluster's settings
  ansible.builtin.assert:
    that:
      - kubeadm_control_plane_config.keys() | intersect(['kubernetesVersion', 'controlPlaneEndpoint', 'certificatesDir', 'networking']) == []
      - kubeadm_control_plane_settings.etcd.external is not defined
    fail_msg: >-
      kubeadm_control_plane_config cannot set certificatesDir or an external etcd. For kubernetesVersion, controlPlaneEndpoint and networking,
      set kubernetes_version, kubernetes_api_endpoint, kubernetes_pod_range and kubernetes_service_range, which the other roles follow too.
    quiet: true

- name: Create the folders
  ansible.builtin.file:
    path: "{{ kubeadm_dir }}/{{ item }}"
    state: directory
    mode: "0700"
  loop: [pki, pki/etcd]

# kubeadm gets a copy, as "kubeadm reset" deletes the one that it uses.
- name: Write the CAs and the service accounts' key
  ansible.builtin.copy:
    src: secrets/kubernetes/{{ item.value }}
    dest: "{{ kubeadm_dir }}/pki/{{ item.key }}"
    mode: "{{ '0600' if item.key.endswith('.key') else '0644' }}"
  loop: "{{ kubeadm_control_plane_pki | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Write the settings
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ kubeadm_dir }}/{{ item }}"
    mode: "0600"
  loop: [init.yaml, join.yaml, token.yaml, objects.yaml, settings.sh]

- name: Write the scripts
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ kubeadm_dir }}/{{ item }}"
    mode: "0644"
  loop: [join.sh, upgrade.sh, cluster.sh, lease.sh, members.sh, survivor.sh, witness.sh, apply.sh]

- name: Write the witness's units
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: /etc/systemd/system/{{ item }}
    mode: "0644"
  loop: [kubeadm-witness.socket, kubeadm-witness@.service]
  notify: Restart kubeadm-witness

- name: Upgrade the control plane before its kubelet
  ansible.builtin.import_tasks: upgrade.yml
  vars:
    rolec_boot: false

# A cluster with a pod network of its own may lack the permission by which nodes take turns.
- name: Apply the nodes' permissions before the kubelet's upgrade
  ansible.builtin.command:
    argv: [sh, "{{ kubeadm_dir }}/apply.sh"]
    removes: "{{ kubeadm_joined_mark }}"
  register: kubeadm_control_plane_permissions
  changed_when: kubeadm_control_plane_permissions.stdout is search('^applied')
  when: kubelet_is_to_upgrade
  vars:
    rolec_boot: false

- name: Install or upgrade the kubelet
  ansible.builtin.import_role:
    name: kubelet
    tasks_from: program

# kubeadm needs containerd and the way to the API.
- name: Restart what changed
  ansible.builtin.meta: flush_handlers

- name: Start the witness, now and at boot
  ansible.builtin.systemd:
    name: kubeadm-witness.socket
    state: started
    enabled: true

- name: Found or join the cluster
  ansible.builtin.command:
    argv: [sh, "{{ kubeadm_dir }}/join.sh"]
    creates: "{{ kubeadm_joined_mark }}"

- name: Keep the kubelet running
  ansible.builtin.systemd:
    name: kubelet.service
    state: started

- name: Apply the token and the pod network's permissions
  ansible.builtin.command:
    argv: [sh, "{{ kubeadm_dir }}/apply.sh"]
  register: kubeadm_control_plane_objects
  changed_when: kubeadm_control_plane_objects.stdout != ''

- name: Wait until the node has registered
  ansible.builtin.shell: . {{ kubeadm_dir }}/node.sh; await registered
  changed_when: false

# A host joins with the cluster's images, which may be of another patch release.
- name: Upgrade a control plane that has just joined
  ansible.builtin.import_tasks: upgrade.yml
  vars:
    rolec_boot: false
