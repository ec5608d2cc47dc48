---
# meta/argument_specs.yml describes each variable.

api_proxy_servers: "{{ kubernetes_control_plane_addresses }}"
api_proxy_from_image: "{{ not kubernetes_has_packages }}"
api_proxy_image: docker.io/library/haproxy:3.2.23-alpine
