---
- name: Check that the download is pinned
  ansible.builtin.assert:
    that: cni_checksum != ''
    fail_msg: >-
      The CNI plugins' release {{ cni_version }} has no checksum. These are pinned for amd64 and arm64:
      {{ cni_pinned_checksums | map('regex_search', '[0-9]+[.][0-9]+[.][0-9]+') | unique | sort | join(', ') }}.
      Set cni_checksum to sha256:DIGEST to use another.
    quiet: true

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: [/opt/cni, /opt/cni/bin, "{{ cni_archive | dirname }}", /etc/modules-load.d, /etc/sysctl.d]

- name: Write the kernel settings
  ansible.builtin.copy:
    dest: "{{ item.key }}"
    content: "# Ansible managed\n{{ item.value }}"
    mode: "0644"
  with_dict:
    /etc/modules-load.d/cni.conf: |
      br_netfilter
    /etc/sysctl.d/99-zz-cni.conf: |
      net.ipv4.ip_forward = 1
      net.bridge.bridge-nf-call-iptables = 1
  loop_control:
    label: "{{ item.key }}"
  notify: Apply the kernel settings

- name: Install iptables
  ansible.builtin.shell:
    cmd: "{{ kubernetes_install_command }} iptables"
    creates: /usr/sbin/iptables
  when: kubernetes_has_packages

- name: Download the plugins
  ansible.builtin.get_url:
    url: "{{ cni_url }}"
    dest: "{{ cni_archive }}"
    checksum: "{{ cni_checksum }}"
    mode: "0644"

# The module unarchive would take a tenth of the 16 KiB that AWS allows a node's user-data.
- name: Unpack the plugins
  ansible.builtin.shell:
    cmd: >-
      cd /opt/cni/bin && rm -f .plugins-* &&
      tar -xzf {{ cni_archive }} --no-same-owner && sync ./* && touch {{ cni_unpacked_mark }}
    creates: /opt/cni/bin/{{ cni_unpacked_mark }}

- name: Set up the bridge network
  ansible.builtin.import_tasks: bridge.yml
  when: kubernetes_pod_network == 'bridge'
