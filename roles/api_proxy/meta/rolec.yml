---
programs: [curl]
images:
  - {name: "{{ api_proxy_image }}", namespace: api-proxy, when: api_proxy_from_image | bool}
packages:
  - {name: haproxy, when: not api_proxy_from_image | bool}
