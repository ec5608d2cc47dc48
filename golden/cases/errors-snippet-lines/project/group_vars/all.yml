disks: [sdb, sdc]
version: 1.10
named_snippet:
  keyboard: {layout: no}
rolec_cloud_config:
  - |
    hostname: {{ inventory_hostname }}
    runcmd:
      - echo note: ready
    packages:
      - [etcd, {{ version }}]
  - users:
      - name: ops
        ssh_authorised_keys: [a]
        lock_passwd: "{{ disks }}"
    cloud_final_modules: [final-message]
  - disks.j2
  - "{{ named_snippet }}"
  - "{{ {'timezone': 1} | to_json }}"
  - |
    ntp: {}
    fqdn: a: b
  # rolec-ignore: cloud-config-key
  - |
    my_module: true
rolec_butane:
  - |
    storage:
      files:
        - path: etc/{{ inventory_hostname }}
  - |
    # A comment, which Butane is not given.
    passwd:
      users: [{name: core, uid: many}]
  - systemd:
      units:
        - name: a.service
          enable: true
