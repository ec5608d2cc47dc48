---
programs: [curl]
downloads:
  - url: "{{ k3s_agent_images_url }}"
    dest: "{{ k3s_agent_images_dir }}/k3s-airgap-images.tar.zst"
    checksum: "{{ k3s_agent_images_checksum }}"
    when: k3s_agent_bundle_images | bool and not k3s_agent_images | bool
containerd:
  socket: /run/k3s/containerd/containerd.sock
  root: "{{ k3s_agent_images_dir | dirname }}/containerd"
  ctr: "{{ k3s_agent_bin_dir }}/k3s"
  when: "'container-runtime-endpoint' not in k3s_agent_config"
secrets:
  - token: k3s/token
    when: not k3s_agent_token
certificates:
  - path: "{{ k3s_agent_config['data-dir'] | default('/var/lib/rancher/k3s') }}/agent/*.crt"
    renew: restart k3s-agent, which fetches new ones; a CA must first be renewed on the servers
releases:
  - name: k3s
    version: "{{ k3s_agent_version }}"
    installed: ["{{ k3s_agent_bin_dir }}/k3s", --version]
warnings:
  - name: default-version
    unset: k3s_agent_version
    message: the project sets no k3s_agent_version, so it stays on k3s {{ k3s_agent_version }}, which is past its end of life
    hint: >-
      write "k3s_agent_version: {{ k3s_agent_version }}" in group_vars/all.yml, and then follow the server, one minor release at a time;
      the newest that is pinned is {{ k3s_agent_pinned_versions | last }}
