---
- name: Download CoreDNS
  ansible.builtin.get_url:
    url: "{{ skydns_url }}"
    dest: "{{ skydns_download_dir }}/{{ skydns_coredns_release }}.tgz"
    checksum: "{{ skydns_checksum }}"
    mode: "0644"

- name: Unpack CoreDNS
  ansible.builtin.unarchive:
    src: "{{ skydns_download_dir }}/{{ skydns_coredns_release }}.tgz"
    dest: "{{ skydns_download_dir }}"
    remote_src: true

- name: Install CoreDNS
  ansible.builtin.copy:
    src: "{{ skydns_download_dir }}/coredns"
    dest: "{{ skydns_bin_dir }}/coredns"
    remote_src: true
    mode: "0755"
  notify: Restart skydns
