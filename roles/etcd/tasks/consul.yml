---
- name: Create Consul's configuration folder
  ansible.builtin.file:
    path: "{{ etcd_consul_config_dir }}"
    state: directory

- name: Write the Consul service definition
  ansible.builtin.template:
    src: consul.json.j2
    dest: "{{ etcd_consul_config_dir }}/etcd.json"
    mode: "0644"
  notify: Reload Consul for etcd
