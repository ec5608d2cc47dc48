- name: Restart web
  systemd: {name: web, state: restarted}

- name: Restart the proxy
  systemd: {name: haproxy, state: restarted}
