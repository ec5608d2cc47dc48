---
- name: Check that this host is a member
  ansible.builtin.assert:
    that: inventory_hostname in etcd_members
    fail_msg: Add {{ inventory_hostname }} to the group {{ etcd_cluster_group }}, or set etcd_cluster_group.
    quiet: true

- name: Check that the download is pinned
  ansible.builtin.assert:
    that: etcd_checksum != ''
    fail_msg: >-
      etcd {{ etcd_version }} has no checksum. These are pinned for amd64 and arm64:
      {{ etcd_pinned_checksums | map('regex_search', '[0-9]+[.][0-9]+[.][0-9]+') | unique | sort | join(', ') }}.
      Set etcd_checksum to sha256:DIGEST to use another.
    quiet: true

- name: Check the members to remove
  ansible.builtin.assert:
    that: etcd_removed_members | intersect(etcd_members) | length == 0
    fail_msg: Take {{ etcd_removed_members | intersect(etcd_members) | sort | join(', ') }} out of the group {{ etcd_cluster_group }}, or out of etcd_removed_members.
    quiet: true

- name: Check the settings for snapshots
  ansible.builtin.assert:
    that: etcd_snapshot_keep | int > 0 and etcd_snapshot_dir is match('/')
    fail_msg: etcd_snapshot_keep must be at least 1, and etcd_snapshot_dir an absolute path.
    quiet: true

- name: Check the settings for restoring
  ansible.builtin.assert:
    that: etcd_restore_from is match('/') and etcd_restore_revision_bump | int > 0 and 'ETCD_WAL_DIR' not in etcd_environment
    fail_msg: Restoring needs an absolute path in etcd_restore_from, an etcd_restore_revision_bump above 0, and no ETCD_WAL_DIR.
    quiet: true
  when: etcd_restore_from != ''

- name: Check that a member with data keeps its protocol
  ansible.builtin.shell: "{{ lookup('template', 'protocol-check.j2') }}"
  changed_when: false
  check_mode: false
  when: etcd_tls | bool or 'ETCD_INITIAL_ADVERTISE_PEER_URLS' not in etcd_environment

- name: Create the group
  ansible.builtin.group:
    name: "{{ etcd_user }}"
    system: true

# One that the image has is used as it is: usermod cannot change those in /usr.
- name: Look for the user
  ansible.builtin.command:
    argv: [getent, passwd, "{{ etcd_user }}"]
  register: etcd_account
  failed_when: etcd_account.rc not in [0, 2]
  changed_when: false
  check_mode: false

- name: Create the user
  ansible.builtin.user:
    name: "{{ etcd_user }}"
    group: "{{ etcd_user }}"
    system: true
    home: "{{ etcd_data_dir }}"
    create_home: false
    shell: /sbin/nologin
  when: etcd_account.rc != 0

- name: Create the data folder
  ansible.builtin.file:
    path: "{{ etcd_data_dir }}"
    state: directory
    owner: "{{ etcd_user }}"
    group: "{{ etcd_user }}"
    mode: "0700"

# Only root may enter: an archive's files keep the owner that they had upstream.
- name: Create the download folder
  ansible.builtin.file:
    path: "{{ etcd_download_dir }}"
    state: directory
    mode: "0700"

- name: Create the other folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ etcd_bin_dir }}", /etc/etcd, /etc/systemd/system/etcd.service.d]

- name: Set up TLS
  ansible.builtin.import_tasks: tls.yml
  when: etcd_has_certificate

- name: Write the environment file
  ansible.builtin.template:
    src: etcd.env.j2
    dest: /etc/etcd/etcd.env
    mode: "0644"
  notify: Restart etcd

# Only a first start reads the list of members, so a change to it restarts nothing.
- name: Write the scripts' settings
  ansible.builtin.template:
    src: settings.sh.j2
    dest: /etc/etcd/settings.sh
    mode: "0644"

- name: Write the launch script
  ansible.builtin.copy:
    content: "{{ lookup('file', 'etcd-launch.sh', rstrip=false) | regex_replace(etcd_script_comments, '') }}"
    dest: "{{ etcd_bin_dir }}/etcd-launch"
    mode: "0755"
  notify: Restart etcd

- name: Write the other scripts
  ansible.builtin.copy:
    content: "{{ lookup('file', item.key, rstrip=false) | regex_replace(etcd_script_comments, '') }}"
    dest: "{{ item.value }}"
    mode: "0755"
  with_dict:
    members.sh: /etc/etcd/members.sh
    etcd-wait.sh: "{{ etcd_bin_dir }}/etcd-wait"
    etcd-snapshot.sh: "{{ etcd_bin_dir }}/etcd-snapshot"
  loop_control:
    label: "{{ item.key }}"

- name: Write the health script
  ansible.builtin.template:
    src: etcd-health.j2
    dest: "{{ etcd_bin_dir }}/etcd-health"
    mode: "0755"

- name: Write the unit
  ansible.builtin.template:
    src: etcd.service.j2
    dest: /etc/systemd/system/etcd.service
    mode: "0644"
  notify: Restart etcd

- name: Write the unit's drop-in
  ansible.builtin.template:
    src: 10-options.conf.j2
    dest: /etc/systemd/system/etcd.service.d/10-options.conf
    mode: "0644"
  notify: Restart etcd

- name: Register with Consul
  ansible.builtin.import_tasks: consul.yml
  when: etcd_consul_enabled | bool

- name: Download etcd
  ansible.builtin.get_url:
    url: "{{ etcd_url }}"
    dest: "{{ etcd_download_dir }}/{{ etcd_release }}.tar.gz"
    checksum: "{{ etcd_checksum }}"
    mode: "0644"

- name: Unpack etcd
  ansible.builtin.unarchive:
    src: "{{ etcd_download_dir }}/{{ etcd_release }}.tar.gz"
    dest: "{{ etcd_download_dir }}"
    remote_src: true

- name: Install etcdctl
  ansible.builtin.copy:
    src: "{{ etcd_download_dir }}/{{ etcd_release }}/etcdctl"
    dest: "{{ etcd_libexec_dir if etcd_tls | bool else etcd_bin_dir }}/etcdctl"
    remote_src: true
    mode: "0755"

- name: Install etcdutl
  ansible.builtin.copy:
    src: "{{ etcd_download_dir }}/{{ etcd_release }}/etcdutl"
    dest: "{{ etcd_bin_dir }}/etcdutl"
    remote_src: true
    mode: "0755"

- name: Take a snapshot before an upgrade
  ansible.builtin.script:
    cmd: before-upgrade.sh {{ (etcd_download_dir ~ '/' ~ etcd_release ~ '/etcd') | quote }}
    executable: /bin/sh
  register: etcd_upgrade_snapshot
  changed_when: etcd_upgrade_snapshot.stdout != ''
  when: etcd_snapshot_before_upgrade | bool
  vars:
    rolec_boot: false

- name: Install etcd
  ansible.builtin.copy:
    src: "{{ etcd_download_dir }}/{{ etcd_release }}/etcd"
    dest: "{{ etcd_bin_dir }}/etcd"
    remote_src: true
    mode: "0755"
  notify: Restart etcd

- name: Restore a snapshot
  ansible.builtin.script:
    cmd: restore.sh {{ etcd_restore_from | quote }} {{ etcd_restore_revision_bump | int }} {{ etcd_user | quote }}
    executable: /bin/sh
  register: etcd_restored
  changed_when: etcd_restored.stdout != ''
  when: etcd_restore_from != ''

- name: Set up the timer for snapshots
  ansible.builtin.import_tasks: timer.yml

- name: Start etcd at boot
  ansible.builtin.systemd:
    name: etcd.service
    enabled: true

- name: Look whether etcd is healthy
  ansible.builtin.command:
    argv: ["{{ etcd_bin_dir }}/etcd-wait", "5"]
  register: etcd_probe
  failed_when: false
  changed_when: etcd_probe.rc != 0
  check_mode: false
  notify: Await etcd

- name: Follow the inventory
  ansible.builtin.import_tasks: members.yml
  vars:
    rolec_boot: false
