---
# With a load balancer, change kubernetes_api_endpoint in group_vars/all.yml and drop api_proxy from both plays.
- name: Run the control plane
  hosts: control_plane
  become: true
  gather_facts: false
  roles: [api_proxy, kubeadm_control_plane]

- name: Run the workers
  hosts: workers
  become: true
  gather_facts: false
  roles: [api_proxy, kubeadm_worker]
