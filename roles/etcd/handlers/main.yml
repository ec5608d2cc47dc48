---
- name: Check that no other member is down
  ansible.builtin.command:
    argv: ["{{ etcd_bin_dir }}/etcd-may-restart"]
  changed_when: false
  when: etcd_restart_guard | bool
  listen: Restart etcd

# The throttle has a rollout take one member at a time.
- name: Restart etcd
  throttle: 1
  ansible.builtin.systemd:
    name: etcd.service
    state: restarted
    daemon_reload: true
  notify: Await etcd

- name: Reload Consul for etcd
  ansible.builtin.command:
    argv: "{{ etcd_consul_reload_command }}"

- name: Start etcd
  ansible.builtin.systemd:
    name: etcd.service
    state: started
  listen: Await etcd

- name: Wait until etcd is healthy
  ansible.builtin.command:
    argv: ["{{ etcd_bin_dir }}/etcd-wait", "{{ etcd_health_timeout }}"]
  changed_when: false
  listen: Await etcd
