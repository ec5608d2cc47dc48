- name: Install the key
  copy: {src: secrets/web/ca.key, dest: /etc/web-ca.key, mode: "0600"}
