---
kubeadm_dir: /etc/kubernetes/kubeadm
kubeadm_token: "{{ lookup('file', 'secrets/kubernetes/bootstrap-token') }}"
# In the kubelet's folder, so that "kubeadm reset" takes it away.
kubeadm_joined_mark: /var/lib/kubelet/kubeadm-joined
kubeadm_kubelet_certificate: /var/lib/kubelet/pki/kubelet-client-current.pem
# kubeadm adds this folder only in its own registry.
kubeadm_coredns_repository: "{{ kubeadm_image_repository }}{{ '/coredns' if kubeadm_image_repository == 'registry.k8s.io' else '' }}"
