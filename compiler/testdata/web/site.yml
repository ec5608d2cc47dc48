- hosts: all
  tasks:
    - name: Write the greeting
      copy:
        dest: /etc/motd
        content: "Welcome to {{ inventory_hostname }}\n"
        mode: "0644"
    - name: Start the web server
      systemd: {name: nginx, state: started, enabled: true}
