---
rolec_network_config:
  version: 2
  ethernets:
    eth0:
      addresses: ["{{ ansible_host }}/24"]
