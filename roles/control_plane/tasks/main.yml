---
- name: Check that this host is a control plane
  ansible.builtin.assert:
    that: inventory_hostname in kubernetes_control_plane_hosts
    fail_msg: Add {{ inventory_hostname }} to the group {{ kubernetes_control_plane_group }}, or set kubernetes_control_plane_group.
    quiet: true

- name: Check the host's address
  ansible.builtin.assert:
    that: kubernetes_node_address is match(kubernetes_ipv4_pattern ~ '\Z')
    fail_msg: "{{ kubernetes_node_address }} is no IPv4 address. Set ansible_host or kubernetes_node_address for this host."
    quiet: true

- name: Check that there is an etcd
  ansible.builtin.assert:
    that: control_plane_etcd_members | length > 0
    fail_msg: Add a host to the group {{ control_plane_etcd_group }}, or set control_plane_etcd_group.
    quiet: true

- name: Check that something is encrypted
  ansible.builtin.assert:
    that: control_plane_encrypted_resources | length > 0
    fail_msg: List at least one resource in control_plane_encrypted_resources, such as secrets.
    quiet: true

- name: Check the address of the DNS Service
  ansible.builtin.assert:
    that:
      - kubernetes_dns_address | string is match(kubernetes_ipv4_pattern ~ '\Z')
      - 1 < number | int - kubernetes_services.first | int < kubernetes_services.size | int - 1
    fail_msg: >-
      A Service cannot have the address {{ kubernetes_dns_address }}. Set kubernetes_dns_address to a free one
      in {{ kubernetes_service_range }}, or control_plane_dns_service to false.
    quiet: true
  vars:
    octets: "{{ kubernetes_dns_address.split('.') | map('int') | list }}"
    number: "{{ ((octets[0] * 256 + octets[1]) * 256 + octets[2]) * 256 + octets[3] }}"
  when: control_plane_dns_service | bool

- name: Check the manifests
  ansible.builtin.assert:
    that: objects | select('mapping') | selectattr('apiVersion', 'defined') | selectattr('kind', 'defined') | list == objects
    fail_msg: >-
      Entry {{ item + 1 }} of control_plane_manifests is not made of objects with an apiVersion and a kind.
      To apply a file, write "{{ '{{' }} lookup('file', 'NAME') {{ '}}' }}".
    quiet: true
  vars:
    manifest: "{{ control_plane_manifests[item] }}"
    objects: "{{ manifest | from_yaml_all | reject('none') | list if manifest is string else [manifest] }}"
  loop: "{{ range(control_plane_manifests | length) | list }}"

- name: Take a snapshot of etcd before an upgrade
  ansible.builtin.script: >-
    before-upgrade.sh {{ kubernetes_bin_dir }}/kube-apiserver {{ (kubernetes_version | string).lstrip('v') | quote }}
    {{ (etcd_bin_dir | default(kubernetes_bin_dir) ~ '/etcd-snapshot') | quote }}
  register: control_plane_snapshot
  changed_when: control_plane_snapshot.stdout | trim != ''
  when:
    - inventory_hostname in control_plane_etcd_members
    - etcd_snapshot_before_upgrade | default(true) | bool
  vars:
    rolec_boot: false

- name: Create the folder
  ansible.builtin.file:
    path: /etc/kubernetes
    state: directory
    mode: "0755"

- name: Write the scripts
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ kubernetes_bin_dir }}/{{ item }}"
    mode: "0755"
  loop: [control-plane-apply, control-plane-is-early, control-plane-wait]

- name: Set up the programs
  ansible.builtin.include_tasks: program.yml
  loop: "{{ control_plane_programs }}"
  loop_control:
    loop_var: control_plane_program
    label: "{{ control_plane_program.name }}"

- name: Write the CA's key
  ansible.builtin.copy:
    src: secrets/kubernetes/ca.key
    dest: /etc/kubernetes/kube-controller-manager/ca.key
    group: kube-controller-manager
    mode: "0640"
  diff: false
  when: control_plane_signs_certificates | bool
  notify: Restart kube-controller-manager

# The signer refuses a file that also has the issuers of an intermediate CA.
- name: Write the CA's own certificate
  ansible.builtin.copy:
    content: "{{ lookup('file', 'secrets/kubernetes/ca.crt').split(end)[0] ~ end }}\n"
    dest: /etc/kubernetes/kube-controller-manager/signer.crt
    mode: "0644"
  vars:
    end: "-----END CERTIFICATE-----"
  when: control_plane_signs_certificates | bool
  notify: Restart kube-controller-manager

- name: Remove the CA's key
  ansible.builtin.file:
    path: /etc/kubernetes/kube-controller-manager/ca.key
    state: absent
  when: not control_plane_signs_certificates | bool

- name: Administer the cluster
  ansible.builtin.import_tasks: admin.yml
