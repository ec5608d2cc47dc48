---
- hosts: node
  gather_facts: false
  tasks:
    - name: Choose a umask, which nothing applies yet
      ansible.builtin.lineinfile: {path: /etc/login.defs, regexp: ^UMASK, line: UMASK 027}

    - name: Write before
      ansible.builtin.copy: {dest: /srv/before, content: ""}

    - name: Have logins apply it
      ansible.builtin.lineinfile: {path: /etc/pam.d/common-session, line: session optional pam_umask.so}

    - name: Write after
      ansible.builtin.copy: {dest: /srv/after, content: ""}

    - name: Make a folder after
      ansible.builtin.command: mkdir /srv/folder
