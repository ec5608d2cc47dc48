---
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.copy:
        dest: /etc/systemd/system/late.service
        mode: "0644"
        content: |
          [Unit]
          After={{ after }}

          [Service]
          ExecStart=/bin/sleep infinity

          [Install]
          WantedBy=multi-user.target

    - ansible.builtin.systemd: {name: late.service, state: started, enabled: true, daemon_reload: true}
