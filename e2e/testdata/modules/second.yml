# The revision after first.yml, which changes and removes things.
- hosts: all
  gather_facts: false
  tasks:
    - name: Remove the one-line source
      apt_repository:
        repo: deb [signed-by=/etc/apt/keyrings/lab-base.asc] {{ repo }} more main
        state: absent
    - name: Change the answer
      debconf: {name: lab-app, question: lab-app/greeting, vtype: string, value: hello}
    - name: Upgrade a package
      package: {name: lab-fresh, state: latest}
    - name: Move a pin
      apt: {name: lab-pinned>=1.5}
    - name: Purge a package and its dependency
      apt: {name: lab-app, state: absent, purge: true, autoremove: true}
    - name: Remove packages
      apt: {name: [lab-plugin-*, lab-unheard-of], state: absent}
    - name: Upgrade all that is not held
      apt: {upgrade: dist}

    - name: Renumber a group
      group: {name: builders, gid: 2200}
    - name: Change the person
      user: {name: ada, shell: /bin/sh, groups: [web], append: true, password: $6$salt$second, password_lock: true, expires: -1}
    - name: Remove the guest
      user: {name: guest, state: absent, remove: true}
    - name: Replace the key
      ansible.posix.authorized_key: {user: ada, key: ssh-ed25519 AAAAsecond desk, exclusive: true}
    - name: Remove the job
      cron: {name: tidy, user: ada, state: absent}

    - name: Unmount the file system
      ansible.posix.mount: {path: /srv/scratch, state: absent}
    - name: Change the kernel parameter
      ansible.posix.sysctl: {name: net.ipv4.ip_forward, value: "0", sysctl_file: /etc/sysctl.d/lab.conf}

    - name: Give the page away
      file: {path: /srv/web/home/index.html, owner: ada, group: web}
      notify: Restart the unit
    - name: Stop the service
      service: {name: spare, state: stopped, enabled: false}
    - name: Wait for its port to close
      wait_for: {port: 8081, state: stopped, timeout: 30}
    - name: Mask a unit
      systemd_service: {name: cron, state: stopped, masked: true}
  handlers:
    - name: Restart the unit
      service: {name: web, state: restarted}
