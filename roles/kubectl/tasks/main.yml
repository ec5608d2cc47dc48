---
- name: Create the programs' folder
  ansible.builtin.file:
    path: "{{ kubernetes_bin_dir }}"
    state: directory
    mode: "0755"

- name: Download kubectl
  ansible.builtin.get_url:
    url: "{{ kubectl_url }}"
    dest: "{{ kubernetes_bin_dir }}/kubectl"
    checksum: "{{ kubernetes_checksums.kubectl }}"
    mode: "0755"
