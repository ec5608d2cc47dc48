---
# To upgrade, raise this by at most one minor release, and roll it out.
kubernetes_version: 1.37.3
containerd_follows_kubernetes: true
etcd_version: 3.6.14

# Your public keys. Log in as core on Flatcar and Fedora CoreOS, and elsewhere
# as the image's default user, such as debian or ubuntu.
ssh_keys: []

# These must overlap neither each other nor the hosts' network.
kubernetes_pod_range: 10.244.0.0/16
kubernetes_service_range: 10.96.0.0/12

# A host takes its name and its address (ansible_host) from inventory.ini. The
# rest suits libvirt's default network. An empty gateway or DNS server is left out.
network_interfaces: [en*, eth*]
network_prefix_length: 24
network_gateway: 192.168.122.1
network_dns: 192.168.122.1

# Fedora and Enterprise Linux have NetworkManager, the others systemd-networkd.
network_manager: "{{ rolec_platform | default('generic') is match('fcos|fedora-|el-|rhel-|rocky-|almalinux-|centos-') }}"
network_file:
  path: "{{ '/etc/NetworkManager/system-connections/static.nmconnection' if network_manager else '/etc/systemd/network/05-static.network' }}"
  mode: "{{ '0600' if network_manager else '0644' }}"
  content: "{{ lookup('template', 'static.nmconnection.j2' if network_manager else 'static.network.j2') }}"

# What a machine needs before any role can run is merged into the boot formats.
# apply.sh runs on a machine that has all this already.
rolec_butane: [templates/machine.bu.j2]
rolec_cloud_config: [templates/machine.cloud-config.j2]
