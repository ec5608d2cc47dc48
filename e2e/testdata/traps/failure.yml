---
- hosts: node
  gather_facts: false
  tasks:
    - name: Step 1
      ansible.builtin.copy: {dest: /srv/one, content: "1\n", mode: "0644"}

    - name: Step 2
      ansible.builtin.command: cat /etc/mended

    - name: Step 3
      ansible.builtin.copy: {dest: /srv/three, content: "3\n", mode: "0644"}
