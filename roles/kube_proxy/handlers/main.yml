---
- name: Restart kube-proxy
  ansible.builtin.systemd:
    name: kube-proxy.service
    state: restarted
    daemon_reload: true
  notify: Await kube-proxy

- name: Start kube-proxy
  ansible.builtin.systemd:
    name: kube-proxy.service
    state: started
  listen: Await kube-proxy

- name: Wait until kube-proxy is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/kube-proxy-wait", "{{ kube_proxy_health_timeout }}"]
  changed_when: false
  listen: Await kube-proxy
