---
- name: Write the script
  ansible.builtin.template:
    src: cni-routes.j2
    dest: "{{ kubernetes_bin_dir }}/cni-routes"
    mode: "0755"
  notify: Restart cni-routes

- name: Write the unit
  ansible.builtin.template:
    src: cni-routes.service.j2
    dest: /etc/systemd/system/cni-routes.service
    mode: "0644"
  notify: Restart cni-routes

- name: Enable cni-routes
  ansible.builtin.systemd:
    name: cni-routes.service
    enabled: true

# The handler starts it, so that a new service starts once.
- name: See whether cni-routes runs
  ansible.builtin.command: systemctl is-active cni-routes.service
  register: cni_state
  check_mode: false
  failed_when: false
  changed_when: cni_state.rc != 0
  notify: Restart cni-routes
