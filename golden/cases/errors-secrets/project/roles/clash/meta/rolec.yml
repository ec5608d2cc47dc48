secrets:
  - {ca: ca}
  - {certificate: web, issuer: ca, common_name: web, usage: server, sans: "{{ inventory_hostname }}"}
  - {token: db}
  - {token: db/root}
