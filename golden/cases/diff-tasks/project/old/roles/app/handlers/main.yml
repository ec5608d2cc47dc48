- name: Restart app
  systemd: {name: app, state: restarted}
