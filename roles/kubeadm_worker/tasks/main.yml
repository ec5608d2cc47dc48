---
- name: Check that this host is no control plane
  ansible.builtin.assert:
    that: kubernetes_control_plane_group not in group_names
    fail_msg: A host of the group {{ kubernetes_control_plane_group }} is a node already. Take it out of the workers' play.
    quiet: true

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
