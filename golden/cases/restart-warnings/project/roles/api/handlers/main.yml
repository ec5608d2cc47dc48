- name: Restart the proxy
  systemd: {name: envoy, state: restarted}
