---
- name: Check the version
  ansible.builtin.assert:
    that: containerd_major in containerd_layouts
    fail_msg: The role can configure containerd 1 and 2. Set containerd_version to a release such as 2.3.4.
    quiet: true

- name: Check that the downloads are pinned
  ansible.builtin.assert:
    that: lookup('vars', item.variable) != ''
    fail_msg: >-
      {{ item.program }} {{ item.version }} has no checksum. These are pinned for amd64 and arm64:
      {{ containerd_pinned_checksums | select('match', item.program) | map('regex_search', '[0-9]+[.][0-9.]+') | unique | join(', ') }}.
      Set {{ item.variable }} to sha256:DIGEST to use another.
    quiet: true
  loop:
    - {program: containerd, version: "{{ containerd_version }}", variable: containerd_checksum}
    - {program: runc, version: "{{ containerd_runc_version }}", variable: containerd_runc_checksum}
  loop_control:
    label: "{{ item.program }}"
  when: containerd_major in containerd_layouts

- name: Check the mirrored registries
  ansible.builtin.assert:
    that: item is match('\w[\w.:-]*\Z')
    fail_msg: containerd_mirrors has the key {{ item }}. Name a registry as images do, such as docker.io, or use _default.
    quiet: true
  loop: "{{ containerd_mirrors | list }}"

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: >-
    {{ [kubernetes_bin_dir, containerd_archive | dirname, '/etc/containerd', containerd_registry.config_path] +
       containerd_mirrors | map('regex_replace', '^', containerd_registry.config_path ~ '/') | list }}

- name: Write the configuration
  ansible.builtin.template:
    src: config.toml.j2
    dest: /etc/containerd/config.toml
    mode: "0644"
  notify: Restart containerd

# containerd reads these at each pull.
- name: Write the mirrors
  ansible.builtin.template:
    src: hosts.toml.j2
    dest: "{{ containerd_registry.config_path }}/{{ item.key }}/hosts.toml"
    mode: "0644"
  loop: "{{ containerd_mirrors | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

# On Flatcar and Fedora CoreOS, this takes the place of the system's own unit.
- name: Write the unit
  ansible.builtin.template:
    src: containerd.service.j2
    dest: /etc/systemd/system/containerd.service
    mode: "0644"
  notify: Restart containerd

# Each container runs runc anew, so a new one needs no restart.
# A download that keeps its name takes less user-data.
- name: Download runc
  ansible.builtin.get_url:
    url: "{{ containerd_runc_url }}"
    dest: "{{ kubernetes_bin_dir }}/runc.{{ kubernetes_arch }}"
    checksum: "{{ containerd_runc_checksum }}"
    mode: "0755"

- name: Link runc
  ansible.builtin.file:
    src: runc.{{ kubernetes_arch }}
    dest: "{{ kubernetes_bin_dir }}/runc"
    state: link
    force: true

- name: Download containerd
  ansible.builtin.get_url:
    url: "{{ containerd_url }}"
    dest: "{{ containerd_archive }}"
    checksum: "{{ containerd_checksum }}"
    mode: "0644"

# The module unarchive would take a tenth of the 16 KiB that AWS allows a node's user-data.
- name: Unpack containerd
  ansible.builtin.shell:
    cmd: >-
      cd {{ kubernetes_bin_dir }} && rm -f .containerd-* &&
      tar -xzf {{ containerd_archive }} --no-same-owner --strip-components=1 && sync containerd* ctr && touch {{ containerd_unpacked_mark }}
    creates: "{{ kubernetes_bin_dir }}/{{ containerd_unpacked_mark }}"
  notify: Restart containerd

- name: Enable containerd
  ansible.builtin.systemd:
    name: containerd.service
    enabled: true

# The handler starts it, so that a new service starts once.
- name: See whether containerd runs
  ansible.builtin.command: systemctl is-active containerd.service
  register: containerd_state
  check_mode: false
  failed_when: false
  changed_when: containerd_state.rc != 0
  notify: Restart containerd
