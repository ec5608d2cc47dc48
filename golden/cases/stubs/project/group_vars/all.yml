rolec_provider: openstack
rolec_cloud_config:
  - timezone: UTC
