- hosts: all
  gather_facts: false
  tasks:
    - name: Install what the modules need
      apt: {name: [git, python3-venv, python3-packaging, iptables], update_cache: true}
    - name: Make the account
      user: {name: app}
    - name: Make a repository and a wheel
      script: {cmd: sources.sh, creates: /srv/sources}
    - name: Make the folders
      file: {path: "/opt/{{ item }}", state: directory, owner: app, mode: "0750"}
      loop: [app, app/parts]

    - name: Check out the older release
      # Without a umask, Debian 13's sudo gives Ansible a wider one than the script has.
      git: {repo: /srv/sources/app.git, dest: /opt/app/source, version: v1, umask: "022"}
      become: true
      become_user: app
      register: checkout
      notify: Note the release
    - name: Install the wheel
      pip:
        name: greeter==1.0
        virtualenv: /opt/venv
        virtualenv_command: python3 -m venv
      environment: {PIP_NO_INDEX: "1", PIP_FIND_LINKS: /srv/sources}

    - name: Open ports
      iptables: {chain: INPUT, protocol: tcp, destination_port: "{{ item }}", jump: ACCEPT, comment: "port {{ item }}"}
      loop: [22, 8080]
    - name: Let another account read
      ansible.posix.acl: {path: /opt/app, entity: daemon, etype: user, permissions: rx, default: "{{ item }}", state: present}
      loop: [false, true]
    - name: Raise limits
      pam_limits: {domain: app, limit_type: "{{ item.key }}", limit_item: nofile, value: "{{ item.value }}"}
      loop: "{{ {'soft': 4096, 'hard': 8192} | dict2items }}"

    - name: Write fragments
      copy: {dest: "/opt/app/parts/{{ item.key }}", content: "{{ item.value }}", owner: app, mode: "0600"}
      loop: "{{ {'10-commit': checkout.after, '20-name': 'app'} | dict2items }}"
    - name: Join them as their owner
      assemble: {src: /opt/app/parts, dest: /opt/app/about, validate: grep -q app %s, mode: "0640"}
      become: true
      become_user: app
  handlers:
    - name: Note the release
      copy: {dest: /etc/app-release, content: "{{ checkout.before | default('nothing', true) }} to {{ checkout.after }}\n"}
