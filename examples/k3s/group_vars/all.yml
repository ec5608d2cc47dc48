---
# Your k3s server.
k3s_agent_server: https://192.168.122.11:6443

# This must not be newer than the server. To upgrade, raise it by at most one
# minor release, and roll it out.
k3s_agent_version: 1.37.1+k3s1

# The first build makes a token in secrets/k3s/token, which you can give to a new
# server: k3s server --agent-token-file FILE. For a server that exists already,
# put its token (/var/lib/rancher/k3s/server/agent-token) in that file, and run
# "rolec secrets accept k3s/token" if you have built before. Or keep it in a vault:
#   ansible-vault encrypt_string --stdin-name k3s_agent_token >> group_vars/all.yml

# The server turns away a new machine that has the name of an earlier one. If
# your cloud reuses names, write {with-node-id: true}.
k3s_agent_config: {}

# Your public keys, if your cloud does not supply them. Log in as core on Flatcar
# and Fedora CoreOS, and elsewhere as the image's default user.
ssh_keys: []

rolec_butane: "{{ [{'passwd': {'users': [{'name': 'core', 'ssh_authorized_keys': ssh_keys}]}}] if ssh_keys else [] }}"
rolec_cloud_config: "{{ [{'ssh_authorized_keys': ssh_keys}] if ssh_keys else [] }}"
