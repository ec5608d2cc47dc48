---
- name: Create the folder
  ansible.builtin.file:
    path: "{{ kubeadm_dir }}"
    state: directory
    mode: "0700"

- name: Write the shared functions
  ansible.builtin.template:
    src: node.sh.j2
    dest: "{{ kubeadm_dir }}/node.sh"
    mode: "0644"

- name: Download kubeadm
  ansible.builtin.get_url:
    url: "{{ kubeadm_url }}"
    dest: "{{ kubernetes_bin_dir }}/kubeadm"
    checksum: "{{ kubernetes_checksums.kubeadm }}"
    mode: "0755"
