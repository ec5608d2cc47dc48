# Ansible managed
# Makes this host a control plane: it founds the cluster, or joins it. The script can
# be killed anywhere and run again. It deletes no data that the cluster counts on.
# shellcheck shell=sh disable=SC1091,SC2034,SC2154
cd /etc/kubernetes/kubeadm || exit
. ./settings.sh
. ./lease.sh
. ./members.sh
. ./cluster.sh
. ./survivor.sh
. ./node.sh
work=/run/kubeadm-join
kubeconfig=$work/super-admin.conf

# The script's own credentials are made now, so that old user-data has none that expired.
make_credentials() {
	rm -rf $work
	mkdir -m 700 $work
	cp -R kubeadm/pki $work
	sed "s|^certificatesDir:.*|certificatesDir: $work/pki|" kubeadm/init.yaml >$work/init.yaml
	kubeadm init phase kubeconfig super-admin --config $work/init.yaml --kubeconfig-dir $work
	kubeadm init phase certs etcd-healthcheck-client --config $work/init.yaml
}

# A file that kubeadm was writing when it died would fail every later attempt.
restore_pki() {
	rm -rf pki admin.conf super-admin.conf controller-manager.conf scheduler.conf kubelet.conf bootstrap-kubelet.conf
	cp -R kubeadm/pki pki
}

stop_control_plane() {
	systemctl stop kubelet
	for name in etcd kube-apiserver kube-controller-manager kube-scheduler; do
		rm -f manifests/$name.yaml
	done
	for task in $(ctr -n k8s.io tasks list -q); do
		ctr -n k8s.io tasks kill -s KILL "$task" || :
	done
}

# This is the last that "kubeadm init" makes of what a join needs.
cluster_lives_at() { admin --server "https://$1" get rolebinding --namespace kube-public kubeadm:bootstrap-signer-clusterinfo >/dev/null; }

# Silence proves nothing: a rebuilt first host hears the same from members that are
# down. So it takes the word of every other control plane, or of an operator.
others_agree() {
	[ "$address" = "${addresses%% *}" ] && is_blank || return
	[ ! -e "$survivor" ] || { echo "not founding a cluster: $(cat "$survivor") belongs to one, whose API does not answer"; return 1; }
	[ ! -e /run/kubeadm-found ] || return 0
	for other in $addresses; do
		[ "$other" != "$address" ] || continue
		case $(curl -fs --noproxy '*' --max-time 5 "http://$other:$witness_port") in
		blank) continue ;;
		member) echo "not founding a cluster: $other belongs to one, whose API does not answer" ;;
		*) echo "not founding a cluster: $other:$witness_port does not say whether it belongs to one" ;;
		esac
		return 1
	done
}

choose() {
	if cluster_lives_at "$api_endpoint"; then
		echo join >$work/choice
	elif find_survivor; then
		lead_to_survivor
		return 1
	else
		others_agree && echo found >$work/choice
	fi
}

# The cluster may have grown since this config was built. A host that had nobody to ask goes by the CA's age too.
check_founding() {
	ca=
	[ "$addresses" != "$address" ] || ca=kubeadm/pki/ca.crt
	/etc/founding/may-found.sh 2380 "$ca" "$founding_until" /run/kubeadm-found
}

found() {
	mark "$founding"
	restore_pki
	kubeadm init --config kubeadm/init.yaml --skip-token-print ${skip_phases:+--skip-phases "$skip_phases"}
}

# kubeadm refuses a name whose Node is Ready, as a rebuilt host's is for a minute more.
name_is_free() {
	renew_lease || return
	ready=$(admin get node "$node" --ignore-not-found -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}') || return
	[ "$ready" != True ] || { echo "a Node named $node is Ready"; false; }
}

# The static pods would be of the cluster's release, and the kubelet and kubeadm of this config's.
check_release() {
	await read_cluster
	theirs=$(cluster_release)
	if [ "$(minor "$theirs")" != "$(minor "$release")" ]; then
		echo "not joining: the cluster is at Kubernetes $theirs, and this config at $release. Rebuild this host with kubernetes_version: ${theirs#v}" >&2
		return 1
	fi
	[ "$theirs" = "$release" ] || echo "the cluster is at Kubernetes $theirs, and this config at $release. A rollout makes them the same."
}

join_afresh() {
	check_release
	if ! is_blank && [ ! -e "$joining" ]; then
		echo "$etcd_data or /etc/kubernetes/manifests/etcd.yaml is of an etcd that is no member of this cluster. To drop it, run: kubeadm reset" >&2
		return 1
	fi
	mark "$joining"
	remove_stale_members
	stop_control_plane
	rm -rf "$etcd_data/member" /var/lib/kubelet/pki
	restore_pki
	await name_is_free
	holding_lease lease_may_be_lost kubeadm join --config kubeadm/join.yaml
}

# The cluster may need this host for its quorum, so it is not reset.
finish_join() {
	echo "this host is a member of etcd already"
	systemctl start kubelet
	await registered
	kubeadm join phase control-plane-join mark-control-plane --config kubeadm/join.yaml
	rm -f bootstrap-kubelet.conf
}

join() {
	await try_lease
	await list_members
	if is_voter; then
		release_lease
		finish_join
	else
		# A host that keeps failing must let the others have their turn. In the
		# background, the function still stops at its first error.
		join_afresh &
		wait $! || { release_lease; exit 1; }
		release_lease
	fi
	# The cluster has the token, or a newer one: old user-data must not bring back one that was revoked.
	cp kubeadm/token.yaml kubeadm/token.applied
}

found_or_join() {
	# This only saves time under the Lease. kubeadm pulls what is still missing.
	kubeadm config images pull --config kubeadm/init.yaml || :
	await choose
	if [ "$(cat $work/choice)" = found ]; then
		check_founding
		found
	else
		join
	fi
}

open_logs
make_credentials
rm -f kubeadm/*.applied
if [ -e "$founding" ]; then
	echo "an earlier init did not finish"
	stop_control_plane
	[ -d "$etcd_data/member" ] || rm "$founding"
elif [ -e "$joining" ] && [ -e manifests/etcd.yaml ] && [ ! -s "$kubelet_certificate" ]; then
	# A join that fails takes the kubelet's first credentials away, and the API may need this host's etcd.
	cp $work/super-admin.conf bootstrap-kubelet.conf
	systemctl restart kubelet
fi
if [ -e "$founding" ]; then
	# etcd's data stays, as other nodes may have joined by now.
	skip_phases=preflight${skip_phases:+,$skip_phases}
	found
else
	found_or_join
fi
end_detour
mark "$joined"
rm -rf "$founding" "$joining" "$survivor" $work
