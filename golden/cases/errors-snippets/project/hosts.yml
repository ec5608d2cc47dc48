all:
  hosts:
    node:
  vars:
    rolec_butane:
      - storage: {files: [{path: /etc/motd.d/site, contents: {inline: mine}}]}
      - passwd: {user: [{name: core}]}
    rolec_cloud_config:
      - write_files: [{path: /etc/motd.d/site, content: mine}]
