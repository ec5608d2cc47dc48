---
- hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Add a user
      user: {name: greeter, system: true}

    - name: Write a file
      copy: {dest: /etc/greeting, content: "hello {{ inventory_hostname }}\n", owner: greeter, mode: "0640"}
      notify: Restart the greeter

    - name: Note the boot
      shell: echo before the reboot >>/var/log/course; cat /proc/sys/kernel/random/boot_id
      register: first

    - name: Reboot
      reboot:

    - name: Compare the boots
      shell: grep -qx {{ first.stdout }} /proc/sys/kernel/random/boot_id || echo after it, in another boot >>/var/log/course

    - name: Write a unit
      copy:
        dest: /etc/systemd/system/greeter.service
        mode: "0644"
        content: |
          [Service]
          Type=oneshot
          ExecStart=cp /etc/greeting /run/greeted
          [Install]
          WantedBy=multi-user.target
      notify: Restart the greeter

    - name: Enable the unit
      systemd: {name: greeter.service, enabled: true}
  handlers:
    - name: Restart the greeter
      systemd: {name: greeter.service, state: restarted, daemon_reload: true}
