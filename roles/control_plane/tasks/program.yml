---
- name: Create the group {{ control_plane_program.name }}
  ansible.builtin.group:
    name: "{{ control_plane_program.name }}"
    system: true

# One that the image has is used as it is: usermod cannot change those in /usr.
- name: Look for the user {{ control_plane_program.name }}
  ansible.builtin.command:
    argv: [getent, passwd, "{{ control_plane_program.name }}"]
  register: control_plane_account
  failed_when: control_plane_account.rc not in [0, 2]
  changed_when: false
  check_mode: false

- name: Create the user {{ control_plane_program.name }}
  ansible.builtin.user:
    name: "{{ control_plane_program.name }}"
    group: "{{ control_plane_program.name }}"
    system: true
    home: /nonexistent
    create_home: false
    shell: /sbin/nologin
  when: control_plane_account.rc != 0

- name: Create the folder of {{ control_plane_program.name }}
  ansible.builtin.file:
    path: /etc/kubernetes/{{ control_plane_program.name }}
    state: directory
    mode: "0755"

- name: Write the credentials of {{ control_plane_program.name }}
  ansible.builtin.copy:
    src: secrets/{{ item.value }}
    dest: /etc/kubernetes/{{ control_plane_program.name }}/{{ item.key }}
    group: "{{ control_plane_program.name }}"
    mode: "0640"
  with_dict: "{{ control_plane_program.credentials }}"
  loop_control:
    label: "{{ item.key }}"
  diff: false
  notify: Restart {{ control_plane_program.name }}

- name: Write the configuration of {{ control_plane_program.name }}
  ansible.builtin.template:
    src: "{{ control_plane_program.config }}.j2"
    dest: /etc/kubernetes/{{ control_plane_program.name }}/{{ control_plane_program.config }}
    group: "{{ control_plane_program.name }}"
    mode: "0640"
  vars:
    control_plane_client: "{{ control_plane_program.name }}"
  diff: false
  notify: Restart {{ control_plane_program.name }}

- name: Write the unit of {{ control_plane_program.name }}
  ansible.builtin.template:
    src: program.service.j2
    dest: /etc/systemd/system/{{ control_plane_program.name }}.service
    mode: "0644"
  notify: Restart {{ control_plane_program.name }}

- name: Download {{ control_plane_program.name }}
  ansible.builtin.get_url:
    url: "{{ control_plane_program.url }}"
    dest: "{{ kubernetes_bin_dir }}/{{ control_plane_program.name }}"
    checksum: "{{ kubernetes_checksums[control_plane_program.name] }}"
    mode: "0755"
  notify: Restart {{ control_plane_program.name }}

- name: Start {{ control_plane_program.name }} at boot
  ansible.builtin.systemd:
    name: "{{ control_plane_program.name }}.service"
    enabled: true

- name: Look whether {{ control_plane_program.name }} is healthy
  ansible.builtin.command:
    argv: ["{{ kubernetes_bin_dir }}/control-plane-wait", "{{ control_plane_program.name }}", "5"]
  register: control_plane_probe
  failed_when: false
  changed_when: control_plane_probe.rc != 0
  check_mode: false
  notify: Await {{ control_plane_program.name }}
