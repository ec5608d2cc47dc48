---
- name: Download the next kubelet
  ansible.builtin.get_url:
    url: "{{ kubelet_url }}"
    dest: "{{ kubernetes_bin_dir }}/kubelet.next"
    checksum: "{{ kubernetes_checksums.kubelet }}"
    mode: "0755"

# The path is live, so --stage stops here.
- name: Note that an upgrade is under way
  ansible.builtin.file:
    path: "{{ kubelet_upgrade_mark }}"
    state: touch
    mode: "0644"

# It has no throttle, since the node that is first there may be waiting for this one.
- name: Finish an upgrade that was cut short
  ansible.builtin.script: upgrade.sh resume
  environment: "{{ kubelet_upgrade_environment }}"
  register: kubelet_resumed
  changed_when: "'upgraded' in kubelet_resumed.stdout"

# One task, because ansible-playbook would drain every node before it began the next.
- name: Drain, upgrade and uncordon the node
  throttle: "{{ kubelet_upgrades_at_once }}"
  ansible.builtin.script:
    cmd: upgrade.sh
    removes: "{{ kubelet_upgrade_mark }}"
  environment: "{{ kubelet_upgrade_environment }}"
