---
- name: Check the schedule of snapshots
  ansible.builtin.command:
    argv: [systemd-analyze, calendar, "{{ etcd_snapshot_schedule }}"]
  changed_when: false
  check_mode: false
  when: etcd_snapshot_schedule != ''

- name: Write the units for snapshots
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: /etc/systemd/system/{{ item }}
    mode: "0644"
  loop: [etcd-snapshot.service, etcd-snapshot.timer]
  when: etcd_snapshot_schedule != ''
  notify: Restart etcd's timer

- name: Start the timer for snapshots
  ansible.builtin.systemd:
    name: etcd-snapshot.timer
    enabled: true
    state: started
  when: etcd_snapshot_schedule != ''

- name: Stop the timer for snapshots
  ansible.builtin.command:
    argv: [systemctl, disable, --now, etcd-snapshot.timer]
    removes: /etc/systemd/system/timers.target.wants/etcd-snapshot.timer
  when: etcd_snapshot_schedule == ''
  vars:
    rolec_boot: false
