---
- name: Check that the download is pinned
  ansible.builtin.assert:
    that:
      - skydns_url != ''
      - skydns_checksum != ''
    fail_msg: The role knows no download of this {{ skydns_program }}. Set skydns_url, and skydns_checksum to sha256:DIGEST.
    quiet: true

- name: Check that this host's etcd speaks the original's protocol
  ansible.builtin.assert:
    that: etcd_environment.ETCD_ENABLE_V2 | default(false) | bool and etcd_version is version('3.6', '<')
    fail_msg: "SkyDNS needs etcd's v2 API. Set etcd_version: 3.5.33 and etcd_environment: {ETCD_ENABLE_V2: true}."
    quiet: true
  when:
    - not skydns_is_coredns
    - etcd_version is defined
    - "'//127.0.0.1:' in skydns_etcd_endpoints | join"

- name: Check that there is something to serve
  ansible.builtin.assert:
    that: skydns_etcd_endpoints | length > 0 or skydns_cluster_dns | bool
    fail_msg: Name etcd in skydns_etcd_endpoints, or set skydns_cluster_dns.
    quiet: true

- name: Create the group
  ansible.builtin.group:
    name: "{{ skydns_user }}"
    system: true

# One that the image has is used as it is: usermod cannot change those in /usr.
- name: Look for the user
  ansible.builtin.command:
    argv: [getent, passwd, "{{ skydns_user }}"]
  register: skydns_account
  failed_when: skydns_account.rc not in [0, 2]
  changed_when: false
  check_mode: false

- name: Create the user
  ansible.builtin.user:
    name: "{{ skydns_user }}"
    group: "{{ skydns_user }}"
    system: true
    home: /nonexistent
    create_home: false
    shell: /sbin/nologin
  when: skydns_account.rc != 0

# Only root may enter: an archive's files keep the owner that they had upstream.
- name: Create the download folder
  ansible.builtin.file:
    path: "{{ skydns_download_dir }}"
    state: directory
    mode: "0700"

- name: Create the other folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ skydns_bin_dir }}", /etc/skydns]

- name: Write the certificates and keys
  ansible.builtin.copy:
    src: secrets/{{ item.value }}
    dest: /etc/skydns/{{ item.key }}
    group: "{{ skydns_user }}"
    mode: "0640"
  with_dict: "{{ skydns_credentials }}"
  loop_control:
    label: "{{ item.key }}"
  diff: false
  notify: Restart skydns

- name: Serve as the cluster's DNS
  ansible.builtin.import_tasks: cluster.yml
  when: skydns_cluster_dns | bool

- name: Write the health script
  ansible.builtin.template:
    src: skydns-wait.j2
    dest: "{{ skydns_bin_dir }}/skydns-wait"
    mode: "0755"

- name: Write the configuration
  ansible.builtin.template:
    src: "{{ skydns_config }}.j2"
    dest: /etc/skydns/{{ skydns_config }}
    mode: "0644"
  notify: Restart skydns

- name: Write the unit
  ansible.builtin.template:
    src: skydns.service.j2
    dest: /etc/systemd/system/skydns.service
    mode: "0644"
  notify: Restart skydns

- name: Install CoreDNS
  ansible.builtin.import_tasks: coredns.yml
  when: skydns_is_coredns

- name: Download SkyDNS
  ansible.builtin.get_url:
    url: "{{ skydns_url }}"
    dest: "{{ skydns_bin_dir }}/skydns"
    checksum: "{{ skydns_checksum }}"
    mode: "0755"
  when: not skydns_is_coredns
  notify: Restart skydns

- name: Start skydns at boot
  ansible.builtin.systemd:
    name: skydns.service
    enabled: true

- name: Look whether skydns is healthy
  ansible.builtin.command:
    argv: ["{{ skydns_bin_dir }}/skydns-wait", "5"]
  register: skydns_probe
  failed_when: false
  changed_when: skydns_probe.rc != 0
  check_mode: false
  notify: Await skydns
