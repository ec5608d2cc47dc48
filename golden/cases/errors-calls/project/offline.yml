- hosts: all
  gather_facts: false
  tasks:
    - name: Install from the index
      pip: {name: [flask, /srv/a.whl]}
    - name: Install offline
      pip: "{{ item }}"
      loop:
        - {name: [/srv/a.whl]}
        - {name: flask, extra_args: --no-index --find-links /srv}
        - {name: flask, extra_args: -i http://10.0.0.1/simple}
        - {name: flask, state: absent}
      loop_control: {label: offline}
    - git: {repo: "git@example.com:app.git"}
    - git: {repo: /srv/app.git}
