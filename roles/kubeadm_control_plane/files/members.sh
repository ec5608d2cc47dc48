# Ansible managed
# The members of the cluster's etcd, through its JSON gateway.
# shellcheck shell=sh disable=SC2154

# ask_etcd CALL JSON prints the answer of the first member that gives one. The cluster may have some that this config lacks.
ask_etcd() {
	for server in $addresses $(admin get pods --selector component=etcd -o 'jsonpath={.items[*].status.hostIP}'); do
		curl -fs --noproxy '*' --connect-timeout 3 --max-time 10 --cacert "$work/pki/etcd/ca.crt" \
			--cert "$work/pki/etcd/healthcheck-client.crt" --key "$work/pki/etcd/healthcheck-client.key" \
			--data "$2" "https://$server:2379/v3/cluster/member/$1" && return
	done
	echo "no member of etcd answered: $1 $2" >&2
	return 1
}

# list_members writes "ID ADDRESS voter|learner NAME" for each to $work/members.
# One that has never started has no name.
list_members() {
	ask_etcd list '{"linearizable": true}' >"$work/members.json" || return
	tr -d ' \n' <"$work/members.json" | tr '{' '\n' | awk -F'"' '$2 == "ID" {
		name = address = ""
		for (i = 2; i < NF; i += 2) {
			if ($i == "name") name = $(i + 2)
			if ($i == "peerURLs") address = $(i + 2)
		}
		gsub(/^.*\/|:[0-9]*$/, "", address)
		print $4, address, (/"isLearner":true/ ? "learner" : "voter"), name
	}' >"$work/members"
	[ -s "$work/members" ]
}

# is_voter succeeds if the cluster counts on the data that this host has.
is_voter() { [ -d "$etcd_data/member" ] && grep -qF " $address voter " "$work/members"; }

# remove_stale_members makes room for this host, which is no voter and holds the Lease.
# A member at its address has lost its data or never caught up. And a learner is
# left from a join that died: etcd takes no second one.
remove_stale_members() {
	while read -r id at kind name; do
		if [ "$name" = "$node" ] && [ "$at" != "$address" ]; then
			echo "etcd has a member $node at $at. If that machine is gone, run: etcdctl member remove $(printf %x "$id")" >&2
			return 1
		fi
		case $kind:" $addresses " in
		learner:*" $at "*) ;;
		*) [ "$at" = "$address" ] || continue ;;
		esac
		echo "removing the stale $kind at $at from etcd"
		renew_lease && ask_etcd remove '{"ID": "'"$id"'"}' >/dev/null || return
	done <"$work/members"
}
