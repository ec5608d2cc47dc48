---
- name: Check that the cluster's DNS is CoreDNS
  ansible.builtin.assert:
    that: skydns_is_coredns
    fail_msg: "The original SkyDNS cannot read Kubernetes. Set skydns_program: coredns."
    quiet: true

- name: Check that etcd's domain does not hide the cluster's
  ansible.builtin.assert:
    that: skydns_etcd_endpoints | length == 0 or not ('.' ~ kubernetes_dns_domain).endswith('.' ~ skydns_domain)
    fail_msg: Names in {{ kubernetes_dns_domain }} would be looked up in etcd. Choose another skydns_domain.
    quiet: true

- name: Check that pods can reach the server
  ansible.builtin.assert:
    that: skydns_address in [kubernetes_node_address, '0.0.0.0']
    fail_msg: Pods ask the node's address. Set skydns_address to {{ kubernetes_node_address }}.
    quiet: true

- name: Write the kubeconfig
  ansible.builtin.template:
    src: kubeconfig.j2
    dest: /etc/skydns/kubeconfig
    mode: "0644"
  notify: Restart skydns

- name: Write the pod that stands for the server
  ansible.builtin.template:
    src: pod.yaml.j2
    dest: /etc/kubernetes/manifests/skydns.yaml
    mode: "0600"
