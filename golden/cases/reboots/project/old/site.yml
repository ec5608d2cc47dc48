- hosts: all
  gather_facts: false
  tasks:
    - name: Write a unit
      copy: {dest: /etc/systemd/system/app.service, content: "[Service]\nExecStart=/bin/sleep 1000\n", mode: "0644"}
      notify: Reboot
    - name: Start it
      systemd: {name: app, state: started, enabled: true}
    - name: Tune the kernel
      copy: {dest: /etc/sysctl.d/app.conf, content: "vm.swappiness=10\n", mode: "0644"}
      register: tuning
    - name: Reboot for the kernel
      reboot: {reboot_command: systemctl kexec, test_command: systemctl is-active app, post_reboot_delay: 5, connect_timeout: 3}
      when: tuning is changed
  handlers:
    - name: Reboot
      reboot:
      timeout: 300
