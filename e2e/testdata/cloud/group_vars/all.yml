rolec_butane:
  - storage:
      files:
        - {path: /etc/from-snippet, contents: {inline: snippet}}
rolec_cloud_config:
  - write_files:
      - {path: /etc/from-snippet, content: snippet}
