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
