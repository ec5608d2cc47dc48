---
- name: Check that no other member is down
  ansible.builtin.script:
    cmd: may-restart.sh
    executable: /bin/sh
  changed_when: false
  when: etcd_restart_guard | bool
  listen: Restart etcd
  vars:
    rolec_boot: false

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

- name: Restart etcd's timer
  ansible.builtin.systemd:
    name: etcd-snapshot.timer
    state: restarted
    daemon_reload: true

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

- name: Remove members once etcd is healthy
  ansible.builtin.script:
    cmd: remove.sh {{ etcd_removed_members | map('quote') | join(' ') }}
    executable: /bin/sh
  register: etcd_removal
  changed_when: etcd_removal.stdout != ''
  vars:
    rolec_boot: false
