- name: Rotate the log
  copy: {content: "weekly\n", dest: /etc/logrotate.d/app, mode: "0644"}

- name: Configure
  template: {src: app.conf.j2, dest: /etc/app.conf, mode: "0644"}
  notify: Restart app

- name: Write the unit
  copy:
    dest: /etc/systemd/system/app.service
    mode: "0644"
    content: |
      [Service]
      ExecStart=/usr/bin/app --config /etc/app.conf --bind {{ ansible_host }} --verbose=1
      [Install]
      WantedBy=multi-user.target
  notify: Restart app

- name: Make the database
  command: app init --pages 100
  args: {creates: /var/lib/app/db}

- name: Look for a disk
  stat: {path: /dev/vdb}
  register: disk

- name: Use the disk
  copy: {content: "cache = 1G\n", dest: /etc/app.disk, mode: "0644"}
  when: disk.stat.exists
  notify: Restart app

- name: Log in
  command: app login hunter2
  no_log: true
  changed_when: false

- name: Start
  systemd: {name: app, state: started, enabled: true}
