---
- name: Check that there is an API to talk to
  ansible.builtin.assert:
    that: kubernetes_api_endpoint is match('[A-Za-z0-9.-]+:[0-9]+\Z')
    fail_msg: Add a host to the group {{ kubernetes_control_plane_group }}, or set kubernetes_api_endpoint to HOST:PORT.
    quiet: true

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ kubernetes_bin_dir }}", /etc/kubernetes, "{{ kube_proxy_dir }}"]

- name: Write the credentials
  ansible.builtin.copy:
    src: secrets/kubernetes/{{ item }}
    dest: "{{ kube_proxy_dir }}/{{ item }}"
    mode: "0600"
  loop: [ca.crt, kube-proxy.crt, kube-proxy.key]
  diff: false
  notify: Restart kube-proxy

- name: Write the configuration
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ kube_proxy_dir }}/{{ item }}"
    mode: "0644"
  loop: [kubeconfig, config.json]
  notify: Restart kube-proxy

- name: Write the health script
  ansible.builtin.template:
    src: kube-proxy-wait.j2
    dest: "{{ kubernetes_bin_dir }}/kube-proxy-wait"
    mode: "0755"

- name: Write the unit
  ansible.builtin.template:
    src: kube-proxy.service.j2
    dest: /etc/systemd/system/kube-proxy.service
    mode: "0644"
  notify: Restart kube-proxy

- name: Download kube-proxy
  ansible.builtin.get_url:
    url: "{{ kube_proxy_url }}"
    dest: "{{ kubernetes_bin_dir }}/kube-proxy"
    checksum: "{{ kubernetes_checksums['kube-proxy'] }}"
    mode: "0755"
  notify: Restart kube-proxy

- name: Start kube-proxy at boot
  ansible.builtin.systemd:
    name: kube-proxy.service
    enabled: true

- name: Look whether kube-proxy is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/kube-proxy-wait", "5"]
  register: kube_proxy_probe
  failed_when: false
  changed_when: kube_proxy_probe.rc != 0
  check_mode: false
  notify: Await kube-proxy
