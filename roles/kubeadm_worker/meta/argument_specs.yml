---
argument_specs:
  main:
    short_description: A worker that joins with kubeadm
    description:
      - Joins with the CA's certificate and a token, and ends when the node has registered. One config can serve a whole group.
      - The role kubelet owns the kubelet's settings, so a change reaches nodes that have joined.
    options:
      kubeadm_worker_token:
        type: str
        description: The bootstrap token. By default the one in secrets/, which never expires.
