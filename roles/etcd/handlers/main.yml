---
- name: Restart etcd
  ansible.builtin.systemd:
    name: etcd.service
    state: restarted
    daemon_reload: true

- name: Reload Consul for etcd
  ansible.builtin.command:
    argv: "{{ etcd_consul_reload_command }}"
