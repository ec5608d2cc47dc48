---
# The unit counts as started only when the kubelet is healthy, so this waits.
- name: Restart kubelet
  ansible.builtin.systemd:
    name: kubelet.service
    state: restarted
    daemon_reload: true
