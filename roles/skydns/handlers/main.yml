---
- name: Restart skydns
  ansible.builtin.systemd:
    name: skydns.service
    state: restarted
    daemon_reload: true
