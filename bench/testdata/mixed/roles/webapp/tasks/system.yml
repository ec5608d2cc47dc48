- name: Refresh the package index
  ansible.builtin.apt:
    update_cache: true
    cache_valid_time: 3600
  when: ansible_facts.os_family == 'Debian'

- name: Install the usual tools
  ansible.builtin.apt:
    name: "{{ webapp_tools }}"

- name: Remove insecure services
  ansible.builtin.apt:
    name: [telnetd, rsh-server, xinetd]
    state: absent

- name: Add the administrators' group
  ansible.builtin.group:
    name: admins

- name: Add the administrators
  ansible.builtin.user:
    name: "{{ item.name }}"
    comment: "{{ item.comment }}"
    shell: /bin/bash
    groups: [admins, adm]
    append: true
  loop: "{{ webapp_admins }}"

- name: Authorize their keys
  ansible.posix.authorized_key:
    user: "{{ item.name }}"
    key: "{{ item.key }}"
  loop: "{{ webapp_admins }}"

- name: Remove a former administrator
  ansible.builtin.user:
    name: dan
    state: absent

- name: Let the administrators use sudo
  ansible.builtin.copy:
    dest: /etc/sudoers.d/admins
    content: "%admins ALL=(ALL) NOPASSWD: ALL\n"
    mode: "0440"
    validate: /usr/sbin/visudo -cf %s

- name: Harden sshd
  ansible.builtin.lineinfile:
    path: /etc/ssh/sshd_config
    regexp: ^#?{{ item.key }}\s
    line: "{{ item.key }} {{ item.value }}"
    validate: /usr/sbin/sshd -t -f %s
  loop: "{{ webapp_sshd | dict2items }}"
  notify: Reload sshd

- name: Limit the age of passwords
  ansible.builtin.replace:
    path: /etc/login.defs
    regexp: ^PASS_MAX_DAYS\s+\d+$
    replace: PASS_MAX_DAYS 365

- name: Name the other machines
  ansible.builtin.blockinfile:
    path: /etc/hosts
    block: |
      10.0.0.5 db.internal
      10.0.0.6 backup.internal

- name: Bound the journal
  community.general.ini_file:
    path: /etc/systemd/journald.conf
    section: Journal
    option: SystemMaxUse
    value: 500M
    no_extra_spaces: true
    mode: "0644"

- name: Write the message of the day
  ansible.builtin.template:
    src: motd.j2
    dest: /etc/motd
    mode: "0644"

- name: Run sshd and cron
  ansible.builtin.service:
    name: "{{ item }}"
    state: started
    enabled: true
  loop: [ssh, cron]
