---
- hosts: node
  gather_facts: false
  become: true
  tasks:
    - name: Install a unit that never becomes ready
      ansible.builtin.copy:
        dest: /etc/systemd/system/slow.service
        content: "[Service]\nType=notify\nTimeoutStartSec=infinity\nExecStart=/bin/sleep 9999\n"
        mode: "0644"

    - name: Give up on it
      ansible.builtin.systemd: {name: slow, state: started}
      timeout: 3
      register: slow
      ignore_errors: true

    - name: Note what is left
      ansible.builtin.shell: echo "{{ slow is timedout }} $(pgrep -cf '^systemctl start')" >/srv/slow

    - name: Let the boot end
      ansible.builtin.command: systemctl stop slow

    - name: Start a job that outlasts the run
      ansible.builtin.shell: until [ -e /run/go ]; do sleep 0.1; done; id -un >>/tmp/jobs
      become_user: mail
      async: 600
      poll: 0
