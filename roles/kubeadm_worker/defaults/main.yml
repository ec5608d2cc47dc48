---
# meta/argument_specs.yml describes each variable.

kubeadm_worker_token: "{{ kubeadm_token }}"
