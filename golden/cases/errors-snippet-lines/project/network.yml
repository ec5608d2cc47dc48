rolec_cloud_config: []
rolec_network_config:
  version: 2
  ethernets:
    eth0:
      addresses: 192.0.2.1/24
