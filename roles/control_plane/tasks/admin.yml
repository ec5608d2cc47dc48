---
- name: Create the administrator's folder
  ansible.builtin.file:
    path: /etc/kubernetes/admin
    state: directory
    mode: "0700"

- name: Write the administrator's credentials
  ansible.builtin.copy:
    src: secrets/kubernetes/{{ item.value }}
    dest: /etc/kubernetes/admin/{{ item.key }}
    mode: "0600"
  with_dict: {ca.crt: ca.crt, client.crt: admin.crt, client.key: admin.key}
  loop_control:
    label: "{{ item.key }}"
  diff: false

- name: Write the administrator's kubeconfig
  ansible.builtin.template:
    src: kubeconfig.j2
    dest: /etc/kubernetes/admin.conf
    mode: "0600"
  vars:
    control_plane_client: admin

- name: Write the manifests
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: /etc/kubernetes/admin/{{ item }}
    mode: "0600"
  loop: [system.yaml, user.yaml]

# The cluster says whether there is work, since another control plane may have done it.
- name: Compare the cluster with the role's manifests
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-apply", system.yaml, --check]
  register: control_plane_probe
  failed_when: false
  changed_when: control_plane_probe.rc != 0
  check_mode: false
  notify: Apply the role's manifests

- name: Compare the cluster with control_plane_manifests
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-apply", user.yaml, --check]
  register: control_plane_probe
  failed_when: false
  changed_when: control_plane_probe.rc != 0
  check_mode: false
  when: control_plane_manifests | length > 0
  notify: Queue control_plane_manifests
