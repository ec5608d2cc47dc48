---
- name: Look whether the control plane's images change
  ansible.builtin.command:
    argv: [sh, "{{ kubeadm_dir }}/upgrade.sh", due]
    removes: "{{ kubeadm_dir }}/upgrade.sh"
  register: kubeadm_control_plane_upgrade
  changed_when: false
  check_mode: false

- name: Upgrade
  when: kubeadm_control_plane_upgrade.stdout == 'due'
  block:
    # The path is live, so --stage stops here.
    - name: Note that the control plane's upgrade is under way
      ansible.builtin.file:
        path: "{{ kubeadm_control_plane_upgrade_mark }}"
        state: touch
        mode: "0644"

    # The hosts take turns by a Lease, and then wait for each other, which a throttle would prevent.
    - name: Upgrade the control plane
      ansible.builtin.command:
        argv: [sh, "{{ kubeadm_dir }}/upgrade.sh"]
