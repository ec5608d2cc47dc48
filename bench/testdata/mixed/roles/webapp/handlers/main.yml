- name: Reload sshd
  ansible.builtin.service:
    name: ssh
    state: reloaded

- name: Restart memcached
  ansible.builtin.service:
    name: memcached
    state: restarted

- name: Restart the application
  ansible.builtin.systemd_service:
    name: "{{ webapp_name }}"
    state: restarted
    daemon_reload: true

- name: Reload nginx
  ansible.builtin.service:
    name: nginx
    state: reloaded
