# Ansible managed
# What joining and upgrading share. Each sets $work and $kubeconfig.
# shellcheck shell=sh disable=SC2154

admin() { kubectl --kubeconfig "$kubeconfig" --cache-dir "$work/cache" --request-timeout=10s --namespace kube-system "$@"; }

mark() {
	mkdir -p "${1%/*}"
	touch "$1"
	sync "$1" "${1%/*}"
}

# read_cluster saves the ClusterConfiguration that the cluster has, for the next two functions.
read_cluster() { admin get configmap kubeadm-config -o 'jsonpath={.data.ClusterConfiguration}' >"$work/cluster.yaml"; }

# edit_cluster PATCH FORMAT prints it with a change.
edit_cluster() { admin patch --local -f "$work/cluster.yaml" --type merge --patch "$1" -o "$2"; }

cluster_release() { edit_cluster '{}' 'jsonpath={.kubernetesVersion}'; }

minor() { echo "$1" | cut -d. -f1,2; }

newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }

is_newer() { [ "$(newest "$1" "$2")" != "$2" ]; }
