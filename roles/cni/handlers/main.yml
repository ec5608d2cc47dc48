---
# A kernel may have the module built in. If it has none, sysctl fails.
- name: Apply the kernel settings
  ansible.builtin.shell: modprobe -q br_netfilter; sysctl -p /etc/sysctl.d/99-zz-cni.conf

# The unit counts as started only when its firewall rules are in place, so this waits.
- name: Restart cni-routes
  ansible.builtin.systemd:
    name: cni-routes.service
    state: restarted
    daemon_reload: true
