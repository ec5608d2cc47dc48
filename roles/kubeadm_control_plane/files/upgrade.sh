# Ansible managed
# Brings this control plane's static pods, and the cluster's settings and add-ons, to the
# release in settings.sh. The script can be killed anywhere and run again.
# "upgrade.sh due" only prints whether there is anything to do.
# shellcheck shell=sh disable=SC1091,SC2034,SC2154
cd /etc/kubernetes/kubeadm || exit
. ./settings.sh
. ./lease.sh
. ./cluster.sh
. ./node.sh
work=/run/kubeadm-upgrade
kubeconfig=admin.conf
snapshots=/var/lib/kubeadm-snapshots

tag_of() { sed -n 's/^ *image: .*://p' "manifests/$1.yaml"; }

# kubeadm never takes etcd back, even by a patch release.
manifests_are_current() {
	for name in kube-apiserver kube-controller-manager kube-scheduler; do
		grep -qF "image: $image_repository/$name:" manifests/$name.yaml && [ "$(tag_of $name)" = "$release" ] || return
	done
	! is_newer "$etcd_tag" "$(tag_of etcd)"
}

cluster_is_current() {
	[ "$(edit_cluster '{}' 'jsonpath={.kubernetesVersion} {.imageRepository} {.etcd.local.imageTag} {.dns.imageTag}')" = \
		"$release $image_repository $etcd_tag $coredns_tag" ]
}

is_due() {
	[ -e "$joined" ] || return
	[ -e "$upgrading" ] || ! manifests_are_current || { read_cluster && ! cluster_is_current; }
}

# kubeadm moves a manifest to its backups before it moves the new one in.
restore_manifests() {
	for name in etcd kube-apiserver kube-controller-manager kube-scheduler; do
		[ ! -s manifests/$name.yaml ] || continue
		for backup in tmp/kubeadm-backup-manifests-*/"$name.yaml"; do :; done
		echo "putting back $backup"
		cp "$backup" manifests/
	done
}

# list_pods writes "NODE COMPONENT IMAGE READY" for each static pod of the control planes to $work/pods.
list_pods() {
	admin get pods --selector tier=control-plane,component -o 'jsonpath={range .items[*]}{.spec.nodeName} {.metadata.labels.component} {.spec.containers[0].image} {.status.conditions[?(@.type=="Ready")].status}{"\n"}{end}' >$work/pods
}

# kubeadm takes a pod that runs for one that works, and would go on while another host's is still down.
others_are_ready() {
	list_pods && awk -v node="$node" '$1 != node && $4 != "True" { print $2 " on " $1 " is not ready"; exit 1 }' $work/pods
}

own_pods_are_ready() {
	list_pods || return
	for name in etcd kube-apiserver kube-controller-manager kube-scheduler; do
		grep -qx "$node $name .*:$(tag_of $name) True" $work/pods || { echo "$name on $node is not ready"; return 1; }
	done
}

# A drain must not take the last of the old pods before the new ones work. A CoreDNS that has none to lose is not waited for.
dns_is_ready() {
	available=$(admin get deployment coredns --ignore-not-found -o 'jsonpath={.status.availableReplicas}') || return
	[ -z "$available" ] || admin rollout status deployment/coredns --timeout=8s
}

# in_turn COMMAND... goes on while the API is down, as it is when a sole control plane restarts.
in_turn() {
	await renew_lease
	holding_lease lease_is_lost "$@"
}

upgrade() { in_turn kubeadm upgrade "$@" ${ignored_checks:+--ignore-preflight-errors "$ignored_checks"}; }

# Only etcd's image has etcdctl, and the data folder is all that it can write to.
take_snapshot() {
	in_turn await kubectl --kubeconfig admin.conf --cache-dir $work/cache --namespace kube-system exec "etcd-$node" -- etcdctl \
		--cacert /etc/kubernetes/pki/etcd/ca.crt --cert /etc/kubernetes/pki/etcd/healthcheck-client.crt \
		--key /etc/kubernetes/pki/etcd/healthcheck-client.key --endpoints https://127.0.0.1:2379 snapshot save "$etcd_data/upgrade.db"
	[ -d $snapshots ] || mkdir -m 700 $snapshots
	mv "$etcd_data/upgrade.db" $snapshots/part
	sync $snapshots/part
	# A second attempt must not replace the snapshot from before the new release first ran.
	mv $snapshots/part "$snapshots/$(newest "$(cluster_release)" "$(tag_of kube-apiserver)").db"
}

# The other settings stay as they are, since an operator may have edited them in the cluster.
set_images() {
	edit_cluster '{"imageRepository": "'"$image_repository"'", "etcd": {"local": {"imageTag": "'"$etcd_tag"'"}}, "dns": {"imageTag": "'"$coredns_tag"'"}}' yaml \
		>$work/ClusterConfiguration
	admin create configmap kubeadm-config --from-file $work/ClusterConfiguration --dry-run=client -o json >$work/patch.json
	await admin patch configmap kubeadm-config --patch-file $work/patch.json
}

# The checks give a Job 15 seconds, which a busy cluster can miss.
check_cluster() { upgrade apply phase preflight "$release" --yes; }

upgrade_cluster() {
	mark "$applying"
	set_images
	# A host may have just joined or booted. If one stays down, kubeadm says so.
	in_turn admin wait nodes --selector node-role.kubernetes.io/control-plane --for condition=Ready --timeout=2m || :
	check_cluster || check_cluster || check_cluster
	take_snapshot
	upgrade apply "$release" --yes --skip-phases preflight,addon
	rm "$applying"
}

take_turn() {
	in_turn await others_are_ready
	await read_cluster
	if is_newer "$(minor "$(cluster_release)")" "$(minor "$release")"; then
		echo "the cluster is at Kubernetes $(cluster_release), and cannot go back to $release. Set kubernetes_version to the cluster's." >&2
		return 1
	fi
	if [ -e "$applying" ] || ! cluster_is_current; then upgrade_cluster; else upgrade node --skip-phases addon; fi
	in_turn await own_pods_are_ready
	# kubeadm leaves the add-ons to the last control plane, which it tells by these pods.
	in_turn kubeadm upgrade node phase addon all
	in_turn await dns_is_ready
}

old_servers() { awk -v tag=":$release" '$2 == "kube-apiserver" && substr($3, length($3) - length(tag) + 1) != tag { printf " %s", $1 }' $work/pods; }

# The kubelet comes next, and must not be newer than an API server that it talks to. This waits for
# as long as other hosts take turns. None does if they come in a later batch.
await_others() {
	while sleep 3; do
		await list_pods
		read_lease || continue
		[ -n "$holder$(old_servers)" ] || return 0
		! lease_is_still 30 || break
	done
	if [ -n "$holder" ]; then
		echo "this host's kubelet stays as it is, since the turn of $holder did not end" >&2
		return 1
	elif ! grep -qx " *server: https://$address:[0-9]*" kubelet.conf; then
		echo "this host's kubelet stays as it is until these control planes are at $release too:$(old_servers)" >&2
		return 1
	fi
}

if [ "${1:-}" = due ]; then
	# An upgrade that outlived its run may be using the other folder.
	work=/run/kubeadm-due
	[ -d $work ] || mkdir -m 700 $work
	if is_due; then echo due; fi
	rm -rf $work
	exit
fi

open_logs
rm -rf $work
mkdir -m 700 $work
mark "$upgrading"
restore_manifests
await_lease
# In the background, the function still stops at its first error.
take_turn &
if ! wait $!; then
	# The Lease of a host that may be down runs out, by when the others can see its state.
	! own_pods_are_ready >/dev/null 2>&1 || release_lease
	exit 1
fi
release_lease
await_others
rm -rf "$upgrading" $work
