---
- name: Restart skydns
  ansible.builtin.systemd:
    name: skydns.service
    state: restarted
    daemon_reload: true
  notify: Await skydns

- name: Start skydns
  ansible.builtin.systemd:
    name: skydns.service
    state: started
  listen: Await skydns

- name: Wait until skydns is healthy
  ansible.builtin.command:
    argv: ["{{ skydns_bin_dir }}/skydns-wait", "{{ skydns_health_timeout }}"]
  changed_when: false
  listen: Await skydns
