---
- name: Check that there is a subnet for each node
  ansible.builtin.assert:
    that: kubernetes_pod_network != 'bridge' or kubernetes_pods.size // 256 >= nodes | int
    fail_msg: >-
      Each of the {{ nodes }} nodes takes a /24 of kubernetes_pod_range, and {{ kubernetes_pod_range }} has only
      {{ kubernetes_pods.size // 256 }}. Make it larger.
    quiet: true
  vars:
    nodes: "{{ (kubernetes_worker_hosts + (kubernetes_control_plane_hosts if 'kubelet' in ansible_role_names else [])) | length }}"

- name: Check that no two nodes have one name or address
  ansible.builtin.assert:
    that: clashes | length == 0
    fail_msg: "{{ clashes | join(' ') }} Give each node its own in the inventory."
    quiet: true
  vars:
    clashes: >-
      {%- set owners, found = {}, [] -%}
      {%- for host in kubernetes_control_plane_hosts + kubernetes_worker_hosts -%}
      {%- set name = hostvars[host].kubernetes_node_name | default(host) -%}
      {%- set address = hostvars[host].kubernetes_node_address | default(hostvars[host].ansible_host) | default(host) -%}
      {%- for claim in ['name ' ~ name, 'address ' ~ address] -%}
      {%- if claim in owners -%}
      {%- set _ = found.append(owners[claim] ~ ' and ' ~ host ~ ' both have the ' ~ claim ~ '.') -%}
      {%- endif -%}
      {%- set _ = owners.update({claim: host}) -%}
      {%- endfor -%}
      {%- endfor -%}
      {{ found }}
