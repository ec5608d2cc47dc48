---
# With three control planes and no load balancer, add api_proxy to both lists of roles, and set kubernetes_api_endpoint to 127.0.0.1:6443.
- name: Run the control plane, with its etcd and the cluster's DNS
  hosts: control_plane
  become: true
  gather_facts: false
  roles: [etcd, control_plane, containerd, cni, kubelet, kube_proxy, skydns]

- name: Run the workers
  hosts: workers
  become: true
  gather_facts: false
  roles: [containerd, cni, kubelet, kube_proxy]
