---
# What a package's scripts may do to systemd.
- hosts: node
  gather_facts: false
  tasks:
    - ansible.builtin.shell: echo attempt >>/srv/log
    - ansible.builtin.shell: "{{ item }}"
      loop: "{{ upheavals }}"
    - ansible.builtin.debug: {msg: nobody may be reading}
    - ansible.builtin.shell: echo end >>/srv/log
