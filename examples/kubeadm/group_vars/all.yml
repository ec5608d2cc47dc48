---
# To upgrade, raise this by at most one minor release, and roll it out.
kubernetes_version: 1.37.3
containerd_follows_kubernetes: true

# Your public keys, if your cloud does not supply them. Log in as core on Flatcar
# and Fedora CoreOS, and elsewhere as the image's default user.
ssh_keys: []

# Keeps a play with the role kubelet alone from overwriting kubeadm's credentials.
kubernetes_kubeadm: true

# Each node reaches the API through its own api_proxy.
kubernetes_api_endpoint: 127.0.0.1:6443

# These must overlap neither each other nor the hosts' network.
kubernetes_pod_range: 10.244.0.0/16
kubernetes_service_range: 10.96.0.0/12

# A later apply.sh brings a change here to nodes that have joined.
kubelet_config: {}

rolec_butane: "{{ [{'passwd': {'users': [{'name': 'core', 'ssh_authorized_keys': ssh_keys}]}}] if ssh_keys else [] }}"
rolec_cloud_config: "{{ [{'ssh_authorized_keys': ssh_keys}] if ssh_keys else [] }}"
