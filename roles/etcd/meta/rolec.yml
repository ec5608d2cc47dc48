---
programs: [curl]
secrets:
  - ca: "{{ etcd_cluster_group }}/ca"
    common_name: etcd
    days: 3650
    when: etcd_has_certificate
  - certificate: "{{ etcd_certificate }}"
    issuer: "{{ etcd_cluster_group }}/ca"
    common_name: "{{ inventory_hostname }}"
    usage: [server, client]
    sans: "{{ ([etcd_address, 'localhost', '127.0.0.1'] + etcd_extra_sans) | unique }}"
    days: "{{ etcd_certificate_days }}"
    when: etcd_has_certificate

releases:
  - name: etcd
    version: "{{ etcd_version }}"
    installed: ["{{ etcd_bin_dir }}/etcd", --version]

warnings:
  - name: even-members
    when: etcd_members | length is even and etcd_members | length > 0
    message: >-
      etcd has an even number of members, {{ etcd_members | length }}, which survive no more failures than
      {{ etcd_members | length - 1 }} would
    hint: add a host to the group {{ etcd_cluster_group }}, or take one out
