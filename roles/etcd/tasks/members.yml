---
- name: Compare the members with the inventory
  ansible.builtin.script:
    cmd: compare.sh {{ etcd_removed_members | map('quote') | join(' ') }}
    executable: /bin/sh
  register: etcd_comparison
  failed_when: etcd_comparison.rc not in [0, 3]
  changed_when: etcd_comparison.rc == 3
  check_mode: false

- name: Report members that the inventory lacks
  ansible.builtin.debug:
    msg: "{{ etcd_comparison.stdout | trim }}"
  when: etcd_comparison.stdout | trim != ''

- name: Remove members
  ansible.builtin.script:
    cmd: remove.sh {{ etcd_removed_members | map('quote') | join(' ') }}
    executable: /bin/sh
  when: etcd_removed_members | length > 0 and etcd_probe.rc == 0 and etcd_comparison.rc == 3

- name: Put off removing members
  ansible.builtin.debug:
    msg: They are removed once etcd is healthy.
  changed_when: true
  when: etcd_removed_members | length > 0 and etcd_probe.rc != 0 and etcd_comparison.rc == 3
  notify: Remove members once etcd is healthy
