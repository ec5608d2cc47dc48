workers: 4
rolec_platform: debian-13
rolec_cloud_config:
  - timezone: UTC
