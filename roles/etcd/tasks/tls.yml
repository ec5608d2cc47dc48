---
- name: Create the folders for TLS
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ etcd_pki_dir }}", "{{ etcd_libexec_dir }}"]

- name: Write the certificates
  ansible.builtin.copy:
    src: secrets/{{ item.value }}
    dest: "{{ etcd_pki_dir }}/{{ item.key }}"
    mode: "0644"
  with_dict:
    ca.crt: "{{ etcd_cluster_group }}/ca.crt"
    member.crt: "{{ etcd_certificate }}.crt"
  loop_control:
    label: "{{ item.key }}"
  notify: Restart etcd

- name: Write the key
  ansible.builtin.copy:
    src: secrets/{{ etcd_certificate }}.key
    dest: "{{ etcd_pki_dir }}/member.key"
    group: "{{ etcd_user }}"
    mode: "0640"
  diff: false
  notify: Restart etcd

- name: Give etcdctl the certificate
  ansible.builtin.template:
    src: etcdctl.j2
    dest: "{{ etcd_bin_dir }}/etcdctl"
    mode: "0755"
  when: etcd_tls | bool
