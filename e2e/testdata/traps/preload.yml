---
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.group: {name: crew, gid: 3000}

    - ansible.builtin.user:
        name: ada
        uid: 3001
        comment: Ada L.
        groups: [crew]
        shell: /bin/bash
        password: $6$salt$hash

    - ansible.builtin.user: {name: app, system: true, group: crew, home: /var/lib/app}

    - ansible.builtin.user: {name: plain}

    - ansible.builtin.file: {path: /opt/app/releases/1, state: directory}

    - ansible.builtin.file: {path: /var/log/app, state: directory, owner: app, group: crew, mode: "0750"}

    - ansible.builtin.copy: {dest: /opt/app/releases/1/app.conf, content: "on\n", owner: "3001", group: crew}

    - ansible.builtin.file: {path: /etc/app.conf, src: /opt/app/releases/1/app.conf, state: link}

    - ansible.builtin.copy:
        dest: /etc/systemd/system/app.service
        mode: "0644"
        content: |
          [Service]
          ExecStart=/bin/sleep infinity

          [Install]
          WantedBy=multi-user.target
      notify: Restart app

    - ansible.builtin.file: {path: /etc/systemd/system/app.service.d, state: directory}

    - ansible.builtin.copy: {dest: /etc/systemd/system/app.service.d/user.conf, content: "[Service]\nUser=app\n", mode: "0644"}
      notify: Restart app

    - ansible.builtin.systemd: {name: app.service, state: started, enabled: true, daemon_reload: true}

  handlers:
    - name: Restart app
      ansible.builtin.systemd: {name: app.service, state: restarted}
