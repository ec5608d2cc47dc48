---
# The unit counts as started only when CRI answers, so this waits.
- name: Restart containerd
  ansible.builtin.systemd:
    name: containerd.service
    state: restarted
    daemon_reload: true
