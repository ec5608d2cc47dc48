---
- name: Check the server
  ansible.builtin.assert:
    that: k3s_agent_server is match('https://[\w.:\[\]-]+/?\Z')
    fail_msg: Set k3s_agent_server to the URL of your k3s server, such as https://192.168.122.11:6443.
    quiet: true

- name: Check that the downloads are pinned
  ansible.builtin.assert:
    that: k3s_agent_checksum != '' and (k3s_agent_images_checksum != '' or not k3s_agent_images | bool)
    fail_msg: "{{ no_binary if k3s_agent_checksum == '' else no_images }}"
    quiet: true
  vars:
    no_binary: >-
      k3s {{ k3s_agent_version }} has no checksum. These are pinned for amd64 and arm64: {{ k3s_agent_pinned_versions | join(', ') }}.
      Set k3s_agent_checksum to sha256:DIGEST to use another, and write its version whole, as those are.
      The digest is in the release's sha256sum-ARCH.txt.
    no_images: >-
      The images of k3s {{ k3s_agent_version }} have no checksum. Set k3s_agent_images_checksum to sha256:DIGEST.
      The digest is in the release's sha256sum-ARCH.txt.

- name: Check the extra configuration
  ansible.builtin.assert:
    that: item not in k3s_agent_settings
    fail_msg: The role writes the key {{ item }} itself. Take it out of k3s_agent_config, and set its own variable.
    quiet: true
  loop: "{{ k3s_agent_config | list }}"

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: "{{ [k3s_agent_bin_dir, '/etc/rancher/k3s'] + ([k3s_agent_images_dir] if k3s_agent_images | bool else []) }}"

- name: Write the script that waits
  ansible.builtin.copy:
    src: k3s-agent-wait
    dest: "{{ k3s_agent_bin_dir }}/k3s-agent-wait"
    mode: "0755"

- name: Write the unit
  ansible.builtin.template:
    src: k3s-agent.service.j2
    dest: /etc/systemd/system/k3s-agent.service
    mode: "0644"
  notify: k3s-agent changed

- name: Write the configuration
  ansible.builtin.template:
    src: config.yaml.j2
    dest: /etc/rancher/k3s/config.yaml
    mode: "0600"
  no_log: true
  notify: k3s-agent changed

# A binary that has the pinned digest is not downloaded again.
- name: Download k3s
  ansible.builtin.get_url:
    url: "{{ k3s_agent_url }}"
    dest: "{{ k3s_agent_bin_dir }}/k3s"
    checksum: "{{ k3s_agent_checksum }}"
    mode: "0755"
  notify: k3s-agent changed

- name: Download the images
  ansible.builtin.get_url:
    url: "{{ k3s_agent_images_url }}"
    dest: "{{ k3s_agent_images_dir }}/k3s-airgap-images.tar.zst"
    checksum: "{{ k3s_agent_images_checksum }}"
    mode: "0644"
  when: k3s_agent_images | bool
  notify: k3s-agent changed

- name: Enable k3s-agent
  ansible.builtin.systemd:
    name: k3s-agent.service
    enabled: true

# The handlers start it, so that a new agent starts once.
- name: See whether k3s-agent is ready
  ansible.builtin.command: systemctl is-active k3s-agent.service
  register: k3s_agent_state
  check_mode: false
  failed_when: false
  changed_when: k3s_agent_state.rc != 0
  notify: k3s-agent is not ready
