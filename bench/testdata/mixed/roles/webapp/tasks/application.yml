- name: Install memcached
  ansible.builtin.package:
    name: memcached

- name: Size the cache
  ansible.builtin.lineinfile:
    path: /etc/memcached.conf
    regexp: ^-m\s
    line: -m {{ webapp_cache_mb }}
  notify: Restart memcached

- name: Run memcached
  ansible.builtin.service:
    name: memcached
    state: started
    enabled: true

- name: Add the application's group
  ansible.builtin.group:
    name: "{{ webapp_name }}"
    system: true

- name: Add the application's user
  ansible.builtin.user:
    name: "{{ webapp_name }}"
    group: "{{ webapp_name }}"
    home: "{{ webapp_home }}"
    create_home: false
    shell: /usr/sbin/nologin
    system: true

- name: Make its folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: "{{ webapp_name }}"
    group: "{{ webapp_name }}"
    mode: "0755"
  loop:
    - "{{ webapp_home }}"
    - "{{ webapp_home }}/public"
    - "{{ webapp_home }}/data"

- name: Write its page
  ansible.builtin.template:
    src: index.html.j2
    dest: "{{ webapp_home }}/public/index.html"
    mode: "0644"

- name: Write its settings
  ansible.builtin.template:
    src: environment.j2
    dest: /etc/default/{{ webapp_name }}
    group: "{{ webapp_name }}"
    mode: "0640"
  notify: Restart the application

- name: Install its tool
  ansible.builtin.copy:
    src: webapp-admin
    dest: /usr/local/bin/webapp-admin
    mode: "0755"

- name: Create its database
  ansible.builtin.command:
    cmd: webapp-admin init {{ webapp_home }}/data
    creates: "{{ webapp_home }}/data/schema"
  become_user: "{{ webapp_name }}"

- name: Read the schema's version
  ansible.builtin.command: webapp-admin version {{ webapp_home }}/data
  register: webapp_schema
  changed_when: false

- name: Migrate the database
  ansible.builtin.command: webapp-admin migrate {{ webapp_home }}/data
  when: webapp_schema.stdout | int < 2

- name: Write its unit
  ansible.builtin.template:
    src: webapp.service.j2
    dest: /etc/systemd/system/{{ webapp_name }}.service
    mode: "0644"
  notify: Restart the application

- name: Run it
  ansible.builtin.systemd_service:
    name: "{{ webapp_name }}"
    state: started
    enabled: true

- name: Back it up each night
  ansible.builtin.cron:
    name: Back up {{ webapp_name }}
    user: "{{ webapp_name }}"
    hour: "3"
    minute: "15"
    job: rsync -a {{ webapp_home }}/data backup.internal:{{ webapp_name }}

- name: Rotate its logs
  ansible.builtin.template:
    src: logrotate.j2
    dest: /etc/logrotate.d/{{ webapp_name }}
    mode: "0644"
