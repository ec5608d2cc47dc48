---
# A control plane is a node, so that it can reach pods, but it runs none of yours.
kubelet_taints:
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}

# Whoever can write to this etcd owns the cluster, so the DNS server gets no
# certificate for it. Remove the second line to serve the /skydns keys as well.
skydns_cluster_dns: true
skydns_etcd_endpoints: []

# Objects, or YAML text such as "{{ lookup('file', 'app.yaml') }}".
control_plane_manifests: []
