---
# Installs the kubelet, or upgrades it. The kubeadm roles import this after their own step of an upgrade.
- name: Upgrade the node
  when: kubelet_is_to_upgrade
  vars:
    rolec_boot: false
  block:
    # An include, so that a run which upgrades nothing never comes to the throttle.
    - name: Take the steps of an upgrade
      ansible.builtin.include_tasks: upgrade.yml

- name: Download the kubelet
  ansible.builtin.get_url:
    url: "{{ kubelet_url }}"
    dest: "{{ kubernetes_bin_dir }}/kubelet"
    checksum: "{{ kubernetes_checksums.kubelet }}"
    mode: "0755"
  notify: Restart kubelet
