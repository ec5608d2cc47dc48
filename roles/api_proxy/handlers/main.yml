---
# The unit counts as started only when haproxy listens, so this waits. No API server need be up.
- name: Restart api-proxy
  ansible.builtin.systemd:
    name: api-proxy.service
    state: restarted
    daemon_reload: true
