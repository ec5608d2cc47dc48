# A host's first revision. A second run changes nothing.
- hosts: all
  gather_facts: false
  tasks:
    - name: Add a source with its key
      deb822_repository: {name: Lab base, uris: "{{ repo }}", suites: base, components: [main], signed_by: "{{ repo }}/lab.asc"}
      register: source
    - name: Add a one-line source
      apt_repository:
        repo: deb [signed-by={{ source.key_filename }}] {{ repo }} more main
    - name: Answer a question
      debconf: {name: lab-app, question: lab-app/greeting, vtype: string, value: "it's $HOME"}
    - name: Install packages
      apt:
        name: [lab-app, lab-pinned=1.0, lab-fresh=1.*, lab-held=1.0, lab-old=1.0, lab-plugin-*]
        install_recommends: false
        cache_valid_time: 3600
    - name: Install without starting services
      package: {name: lab-quiet, state: present, use: apt, policy_rc_d: 101}
    - name: Install a file
      apt: {deb: "{{ repo }}/pool/lab-loose_1.0.deb"}
    - name: Hold a package
      dpkg_selections: {name: lab-held, selection: hold}

    - name: Add groups
      group: {name: "{{ item.name }}", gid: "{{ item.gid | default(omit) }}", system: "{{ item.gid is undefined }}"}
      loop: [{name: builders, gid: 2100}, {name: web}]
    - name: Add a person
      user:
        name: ada
        uid: 2001
        comment: Ada L
        shell: /bin/bash
        groups: builders,adm
        password: $6$salt$first
        password_expire_max: 90
        expires: 4102444800
        generate_ssh_key: true
        ssh_key_type: ed25519
      register: ada
    - name: Add a service's user
      user: {name: web, group: web, system: true, home: /srv/web/home, shell: /usr/sbin/nologin}
    - name: Add a guest
      user: {name: guest}
    - name: Let a key in
      ansible.posix.authorized_key: {user: ada, key: ssh-ed25519 AAAAfirst laptop, key_options: no-pty}
    - name: Write as the person
      copy:
        dest: ~/notes
        mode: "0644"
        content: "{{ ada.uid }} {{ ada.home }} {{ ada.shell }} {{ ada.ssh_key_file }} {{ ada.ssh_public_key.split()[0] }}\n"
      become: true
      become_user: ada
    - name: Run as the person
      shell: umask 022; id -Gn >~/groups
      args: {creates: ~/groups}
      become: true
      become_user: ada
    - name: Schedule a job
      cron: {name: tidy, user: ada, minute: "5", job: echo tidy}

    - name: Mount a file system
      ansible.posix.mount: {path: /srv/scratch, src: tmpfs, fstype: tmpfs, opts: "size=1m,mode=755", state: mounted}
    - name: Set a kernel parameter
      ansible.posix.sysctl: {name: net.ipv4.ip_forward, value: "1", sysctl_file: /etc/sysctl.d/lab.conf}

    - name: Write a page
      copy: {dest: /srv/web/home/index.html, content: first, owner: web, group: builders, mode: "0640"}
    - name: Write units
      copy:
        dest: /etc/systemd/system/{{ item.key }}.service
        content: |
          [Service]
          User=web
          ExecStart=/usr/bin/busybox httpd -f -h /srv/web/home -p 127.0.0.1:{{ item.value }}
          [Install]
          WantedBy=multi-user.target
      loop: "{{ {'web': 8080, 'spare': 8081} | dict2items }}"
    - name: Start a unit
      systemd: {name: web, state: started, enabled: true, daemon_reload: true}
    - name: Start a service
      service: {name: spare, state: started, enabled: true}
    - name: Wait for the port
      wait_for: {port: 8080, timeout: 30}
    - name: Ask for the page
      uri: {url: "http://127.0.0.1:8080/", return_content: true}
      register: page
    - name: Keep the answer
      copy: {dest: /srv/answer, content: "{{ page.status }} {{ page.content_type }} {{ page.msg }} {{ page.content }}"}
