---
- name: Ask the first control plane
  delegate_to: "{{ groups._kubernetes_primary_master_[0] }}"
  run_once: true
  check_mode: false
  block:
    - name: List the members
      ansible.builtin.command: kubectl --kubeconfig /etc/kubernetes/admin.conf get nodes -o json
      register: members
      changed_when: false

    - name: Offer the certificates while some host has yet to join
      ansible.builtin.command: kubeadm init phase upload-certs --upload-certs
      register: offer
      when: ansible_play_hosts | difference((members.stdout | from_json)['items'] | map(attribute='metadata.name')) | length > 0

- name: Join, with no other host joining meanwhile
  ansible.builtin.command:
    argv:
      - kubeadm
      - join
      - 127.0.0.1:6443
      - --control-plane
      - --apiserver-advertise-address={{ kubernetes_overlay_node_ip }}
      - --apiserver-bind-port=6442
      - --token={{ kube_bootstrap_token }}
      - --discovery-token-ca-cert-hash={{ kube_bootstrap_ca_cert_hash }}
      - --certificate-key={{ offer.stdout_lines[-1] }}
    creates: /etc/kubernetes/kubelet.conf
  throttle: 1
  when: offer is not skipped
