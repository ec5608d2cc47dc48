password: "{{ lookup('file', 'secrets/password') }}"
rolec_cloud_config:
  - |
    ssh_deletekeys: {{ password }}
    {{ password }}: true
    growpart: {mode: auto, also-{{ password }}: 1}
rolec_butane:
  - |
    passwd:
      users:
        - name: core
          uid: {{ password }}
