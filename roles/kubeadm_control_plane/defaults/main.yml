---
# meta/argument_specs.yml describes each variable.

kubeadm_control_plane_config: {}
kubeadm_control_plane_proxy_config: {}
kubeadm_control_plane_skip_phases: []
kubeadm_control_plane_taints:
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
kubeadm_control_plane_witness_port: 6441
