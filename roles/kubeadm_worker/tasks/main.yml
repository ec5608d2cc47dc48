---
- name: Check that this host is no control plane
  ansible.builtin.assert:
    that: kubernetes_control_plane_group not in group_names
    fail_msg: A host of the group {{ kubernetes_control_plane_group }} is a node already. Take it out of the workers' play.
    quiet: true

# rolec made the default. The first condition is known even before that token exists.
- name: Check the token's form
  ansible.builtin.assert:
    that: kubeadm_worker_token is match('[a-z0-9]{6}[.][a-z0-9]{16}\Z')
    fail_msg: Set kubeadm_worker_token to what "kubeadm token create" prints, which is 6 lower-case letters or digits, a dot, and 16 more.
    quiet: true
  when: hostvars[inventory_hostname].kubeadm_worker_token is defined or kubeadm_worker_token != kubeadm_token

- name: Write the CA's certificate
  ansible.builtin.copy:
    src: secrets/kubernetes/ca.crt
    dest: "{{ kubeadm_dir }}/ca.crt"
    mode: "0644"

- name: Write the discovery file
  ansible.builtin.template:
    src: discovery.conf.j2
    dest: "{{ kubeadm_dir }}/discovery.conf"
    mode: "0600"

- name: Write the join script
  ansible.builtin.template:
    src: join.sh.j2
    dest: "{{ kubeadm_dir }}/join.sh"
    mode: "0644"

# This keeps kubeadm's own files in /var/lib/kubelet fit for its later releases. The kubelet reads none of them.
- name: Upgrade kubeadm's files
  ansible.builtin.command:
    argv:
      - "{{ kubernetes_bin_dir }}/kubeadm"
      - upgrade
      - node
      - --ignore-preflight-errors={{ kubeadm_ignore_preflight_errors | join(',') }}
    removes: "{{ kubeadm_joined_mark }}"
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

- name: Join the cluster
  ansible.builtin.command:
    argv: [sh, "{{ kubeadm_dir }}/join.sh"]
    creates: "{{ kubeadm_joined_mark }}"

- name: Keep the kubelet running
  ansible.builtin.systemd:
    name: kubelet.service
    state: started

- name: Wait until the node has registered
  ansible.builtin.shell: . {{ kubeadm_dir }}/node.sh; await registered
  changed_when: false
