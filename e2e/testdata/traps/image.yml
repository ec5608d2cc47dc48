---
# Each task meets something that the test has put into the image.
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.group: {name: dialout}
    - ansible.builtin.user: {name: ops, groups: dialout, append: true}
    - ansible.builtin.user: {name: www-data, shell: /bin/bash}
    - ansible.builtin.group: {name: app}
    - ansible.builtin.user: {name: mail, groups: app, append: true}

    - ansible.builtin.copy:
        dest: /etc/systemd/system/sshd.service
        content: "# mine\n[Service]\nRuntimeDirectory=sshd\nExecStart=/usr/sbin/sshd -D\n"

    - ansible.builtin.copy: {dest: /etc/private.conf, content: "MIME-Version: 1.0\né\n"}
    - ansible.builtin.copy: {dest: /etc/folder.conf, src: inner.conf, mode: "0644"}
    - ansible.builtin.copy: {dest: /srv/mounted/file, content: "on top\n", mode: "0644"}

    - ansible.builtin.copy: {dest: /etc/same.conf, content: "same\n", mode: "0644"}
      notify: Leave a mark

  handlers:
    - name: Leave a mark
      ansible.builtin.command: touch /srv/notified
