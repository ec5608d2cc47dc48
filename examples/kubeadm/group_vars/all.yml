---
# Your public keys, if your cloud does not supply them. Log in as core on Flatcar
# and Fedora CoreOS, and elsewhere as the image's default user.
ssh_keys: []

# These must overlap neither each other nor the hosts' network.
kubernetes_pod_range: 10.244.0.0/16
kubernetes_service_range: 10.96.0.0/12

# A later apply.sh brings a change here to nodes that have joined.
kubelet_config: {}

rolec_butane: "{{ [{'passwd': {'users': [{'name': 'core', 'ssh_authorized_keys': ssh_keys}]}}] if ssh_keys else [] }}"
rolec_cloud_config: "{{ [{'ssh_authorized_keys': ssh_keys}] if ssh_keys else [] }}"
