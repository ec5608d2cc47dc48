- name: Write the unit
  copy:
    dest: /etc/systemd/system/web.service
    content: |
      [Service]
      EnvironmentFile=-/etc/default/web
      ExecStart=/usr/bin/web --tls=/etc/web.crt $OPTIONS
  notify: Restart web

- name: Write the environment
  copy: {dest: /etc/default/web, content: "OPTIONS=--port 80\n"}

# It watches this file by itself. # rolec-ignore: missing-restart
- name: Write the certificate
  copy: {dest: /etc/web.crt, content: "certificate\n"}

- name: Write the proxy's settings
  copy: {dest: /etc/proxy.conf, content: "web\n"}
  notify: Restart the proxy

- name: Start
  systemd: {name: web, state: started, enabled: true}
