- name: Reload nginx
  service: {name: nginx, state: reloaded}
