- hosts: all
  gather_fact: false
  vars:
    listen_port: 80
  roles: [etdc]
  tasks:
    - tempalte: {src: a.j2, dest: /etc/a}
    - template: {src: mtod.j2, dest: /etc/motd}
    - copy: {content: "{{ listen_prot }}", dest: /etc/port}
    - file: {path: /etc/a, mode: 644}
    - file: {path: /etc/a, stat: directory}
    - file: {path: /etc/a, state: folder}
    - copy: {content: text}
    - command: ls
      chdir: /tmp
    - command: ls
      notify: restart ngnix
    - command: ls
      shell: ls
    - include_tasks: absent.yml
    - template: {src: motd.j2, dest: /etc/motd}
  handlers:
    - name: restart nginx
      service: {name: nginx, state: restarted}
