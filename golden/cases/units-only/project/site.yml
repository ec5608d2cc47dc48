- hosts: all
  gather_facts: false
  tasks:
    - name: Add the user
      user: {name: clock, system: true, create_home: false, shell: /sbin/nologin}
    - name: Write the unit
      copy:
        dest: /etc/systemd/system/clock.service
        mode: "0644"
        content: |
          [Service]
          User=clock
          ExecStart=/bin/sh -c 'while date; do sleep 60; done'

          [Install]
          WantedBy=multi-user.target
    - name: Start it
      systemd: {name: clock, state: started, enabled: true}
