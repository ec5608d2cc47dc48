- name: Restart the exporter
  systemd: {name: exporter, state: restarted, daemon_reload: true}
