# Ansible managed
# Gives the cluster the token and the pod network's permissions, if they changed.
# shellcheck shell=sh disable=SC1091
. /etc/kubernetes/kubeadm/node.sh
if ! cmp -s kubeadm/objects.yaml kubeadm/objects.applied; then
	await kubectl --kubeconfig admin.conf --request-timeout=10s apply --server-side --force-conflicts -f kubeadm/objects.yaml
	cp kubeadm/objects.yaml kubeadm/objects.applied
	echo applied
fi
