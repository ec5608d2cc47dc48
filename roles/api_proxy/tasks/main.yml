---
- name: Check that nodes use the proxy
  ansible.builtin.assert:
    that: kubernetes_api_endpoint == kubernetes_proxy_endpoint and kubernetes_apiserver_port | int != 6443
    fail_msg: >-
      This play has api_proxy, but the endpoint is {{ kubernetes_api_endpoint }} and API servers listen on {{ kubernetes_apiserver_port }}.
      Give the role to every node, set kubernetes_api_endpoint to 127.0.0.1:6443 in group_vars/all.yml and leave
      that port to the proxy, or drop the role.
    quiet: true

- name: Check the servers
  ansible.builtin.assert:
    that: api_proxy_servers | length > 0 and api_proxy_servers | reject('match', kubernetes_ipv4_pattern ~ '\Z') | list == []
    fail_msg: >-
      The API servers are {{ api_proxy_servers | to_json }}. Give each host of the group {{ kubernetes_control_plane_group }}
      an IPv4 address as ansible_host, or set api_proxy_servers.
    quiet: true

- name: Check the image's name
  ansible.builtin.assert:
    that: api_proxy_image is match('[\w.:-]+/[\w./-]+[:@][\w.:@-]+\Z')
    fail_msg: Set api_proxy_image to a full name with a registry and a tag or digest, such as docker.io/library/haproxy:3.2.23.
    quiet: true

# Of a handler that two roles bring in, Ansible takes the later, so containerd's could run after this role's.
- name: Restart containerd first
  ansible.builtin.meta: flush_handlers
  when: api_proxy_from_image | bool

- name: Write the configuration
  ansible.builtin.template:
    src: api-proxy.cfg.j2
    dest: /etc/api-proxy.cfg
    mode: "0644"
  notify: Restart api-proxy

- name: Write the unit
  ansible.builtin.template:
    src: api-proxy.service.j2
    dest: /etc/systemd/system/api-proxy.service
    mode: "0644"
  notify: Restart api-proxy

# The package's own service has nothing to do. One that was there before is left alone.
- name: Install haproxy
  ansible.builtin.shell:
    cmd: "{{ kubernetes_install_command }} haproxy && systemctl disable --now haproxy"
    creates: /usr/sbin/haproxy
  when: not api_proxy_from_image | bool
  notify: Restart api-proxy

- name: Enable api-proxy
  ansible.builtin.systemd:
    name: api-proxy.service
    enabled: true

# The handler starts it, so that a new service starts once.
- name: See whether api-proxy runs
  ansible.builtin.command: systemctl is-active api-proxy.service
  register: api_proxy_state
  check_mode: false
  failed_when: false
  changed_when: api_proxy_state.rc != 0
  notify: Restart api-proxy
