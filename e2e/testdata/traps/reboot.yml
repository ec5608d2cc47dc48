---
- hosts: node
  gather_facts: false
  tasks:
    - name: Note the first boot
      ansible.builtin.shell: echo before >>/srv/log; cat /proc/sys/kernel/random/boot_id
      register: first
      changed_when: false
    - name: Write a file
      ansible.builtin.copy: {dest: /etc/app.conf, content: "{{ app_password | default('plain') }}\n", mode: "0600"}
      register: conf
      notify: [Reboot again, Finish]
    - name: Reboot
      ansible.builtin.reboot: {test_command: systemctl is-active multi-user.target}
      register: outcome
      when: conf is changed
    - name: Fail once
      ansible.builtin.shell: test -e /srv/failed || ! touch /srv/failed
      changed_when: false
      when: flaky | default(false)
    - name: Compare the boots
      ansible.builtin.shell: >-
        test {{ first.stdout }} != "$(cat /proc/sys/kernel/random/boot_id)" &&
        echo after {{ outcome.rebooted }} {{ outcome.elapsed >= 0 }} $https_proxy >>/srv/log
      when: outcome is changed
  handlers:
    - name: Reboot again
      ansible.builtin.reboot: {reboot_command: systemctl reboot}
    # It takes long enough for a cloud-init that does not wait to be seen.
    - name: Finish
      ansible.builtin.shell: sleep 2; echo finished {{ app_password | default('plain') }} $https_proxy >>/srv/log
