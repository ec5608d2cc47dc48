---
- name: Restart kubeadm-witness
  ansible.builtin.systemd:
    name: kubeadm-witness.socket
    state: restarted
    daemon_reload: true
