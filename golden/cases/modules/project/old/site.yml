- hosts: all
  gather_facts: false
  tasks:
    - name: Look at the application
      app_facts:
    - name: Add the user
      app_user:
        name: ann
        password: hunter2-old
        quota: 10
        rights: [read]
        backend: {host: db, api_token: 0123456789abcdef}
        release: "{{ release }}"
        shell: "{{ user_shell | default(omit) }}"
        legacy: "{{ true if ansible_check_mode else omit }}"
      register: added
    - name: Tell of it
      command: logger {{ added.uid }}
      when: added is changed
    - name: Add a quiet one
      app_user: {name: unseen, path: /unseen}
      no_log: true
    - name: Install from the index
      pip: {name: [flask, /srv/a.whl]}
