---
- name: Compare the members with the inventory
  ansible.builtin.script:
    cmd: compare.sh {{ etcd_removed_members | map('quote') | join(' ') }}
    executable: /bin/sh
  register: etcd_comparison
  failed_when: etcd_comparison.rc not in [0, 3]
  changed_when: etcd_comparison.rc == 3
  check_mode: false
  notify: "{{ ['Remove members once etcd is healthy'] if etcd_removed_members else [] }}"

- name: Report members that the inventory lacks
  ansible.builtin.debug:
    msg: "{{ etcd_comparison.stdout | trim }}"
  when: etcd_comparison.stdout | trim != ''

# A member that is not healthy yet leaves this to the handler, which runs once it is.
- name: Remove members
  ansible.builtin.script:
    cmd: remove.sh {{ etcd_removed_members | map('quote') | join(' ') }}
    executable: /bin/sh
  when: etcd_removed_members | length > 0 and etcd_probe.rc == 0 and etcd_comparison.rc == 3
