# Ansible managed
# Gives the cluster the token and the pod network's permissions, if they changed.
# shellcheck shell=sh disable=SC1091
. /etc/kubernetes/kubeadm/node.sh
for name in token objects; do
	if grep -q '^kind:' kubeadm/$name.yaml && ! cmp -s kubeadm/$name.yaml kubeadm/$name.applied; then
		await kubectl --kubeconfig admin.conf --request-timeout=10s apply --server-side --force-conflicts -f kubeadm/$name.yaml
		cp kubeadm/$name.yaml kubeadm/$name.applied
		echo "applied $name.yaml"
	fi
done
