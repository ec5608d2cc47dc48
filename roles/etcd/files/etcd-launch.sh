#!/bin/sh
# Ansible managed
# Starts etcd. A host with no data first joins the cluster that it finds, or founds one.
# Each step is worked out from what the peers say, so this can be killed anywhere.
# A line that begins with "not" is a refusal, which etcd-wait passes on.
# shellcheck disable=SC1091,SC2016,SC2086,SC2154
. /etc/etcd/members.sh
port=${ETCD_LISTEN_PEER_URLS##*:}

may_found() { /etc/founding/may-found.sh "$1" "$ca" "$founding_until" /run/etcd-found; }

# heard_from ID prints how many bytes each voter has had from a member. etcd's gauge
# of active peers will not do, as it can stay up for one that is dead.
heard_from() {
	for client in $(clients); do
		ask "$client/metrics" | grep "^etcd_network_peer_received_bytes_total{From=\"$1\"}"
	done
}

# is_alive ID URL takes the voters' word too: the member may be cut off from this host alone.
is_alive() {
	is_up "$2" && return
	heard=$(heard_from "$1")
	sleep 2
	[ "$(heard_from "$1")" != "$heard" ]
}

# join takes one step, and succeeds once the cluster waits for this host. A member that has
# run with this host's name or address has lost its data, and must not vote again under its ID.
join() {
	if old=$(pick '($2 == url ? $4 != "-" : $5 == name) { print $1, $2 }'); then
		set -- $old
		if is_alive "$1" "$2"; then
			echo "not joining: a member with this host's name or address is alive at $2. Stop it, or rename this host."
			exit 1
		fi
		change remove "$1" || outcome="$outcome. If the quorum is lost for good, restore a snapshot."
	elif id=$(awaited_id); then
		(umask 077 && mkdir -p "$data/member") && echo "$id" >"$joining" && sync "$joining" "$data/member" && return
	else
		# etcd takes one learner at a time, so hosts that join at once take turns.
		change add "$name" --learner --peer-urls="$url" && outcome="added as a learner"
	fi
	false
}

# found succeeds if this host may start as a first member. A rebuilt one would get the ID that it had
# before, and vote without its data. So it does not even start on the silence of a majority.
found() {
	if [ "$state" != new ]; then
		outcome="no cluster answers, and this host founds none"
	elif [ "$members" ]; then
		outcome="the others are founding a cluster without this host"
		awaited_id >/dev/null && return
	elif [ "$stranger" ]; then
		outcome="$stranger may belong to a cluster, but does not say. Does it have the same CA and protocol?"
	elif [ "$silent" = 0 ]; then
		return 0
	elif [ "$silent" -gt "$blank" ] || [ "$(date +%s)" -lt $((start + 10)) ]; then
		# The seconds are for a member that only restarts.
		outcome="no answer from $silent of the others"
	else
		outcome=$(may_found '' 2>&1) && return
	fi
	false
}

# Meanwhile the peer port tells other hosts that this one is blank.
await_cluster() {
	systemd-socket-activate --listen "$port" --accept --inetd sed 's,.*,HTTP/1.0 200 OK\r\n\r\nblank,;q' 2>/dev/null &
	start=$(date +%s) settings=$(cat /etc/etcd/settings.sh) said=''
	# The order changes, so that a peer that is cut off is not the only one asked.
	# shellcheck disable=SC2046
	until survey $(shuf -e $others); if is_formed; then join; else found; fi; do
		[ "$outcome" = "$said" ] || echo "waiting: $outcome"
		said=$outcome
		sleep 1
		[ "$settings" = "$(cat /etc/etcd/settings.sh)" ] || exit 1
	done
	kill $!
	wait
}

promote() {
	id=$(cat "$joining")
	until survey $others; pick '$3 == "voter" { print $1 }' | grep -qx "$id"; do
		sleep 1
		! is_formed || change promote "$id" || echo "$outcome"
	done
	rm "$joining"
}

export ETCD_INITIAL_CLUSTER_STATE=existing
if has_data; then
	# The log says who the members are, and the settings for forming a cluster must play no part.
	echo "restart: $name rejoins its cluster"
	unset ETCD_INITIAL_CLUSTER ETCD_INITIAL_CLUSTER_TOKEN
else
	rm -f "$joining"
	members=''
	if [ "$others" ] || [ "$state" != new ]; then await_cluster; else may_found "$port" || exit; fi
	is_formed || ETCD_INITIAL_CLUSTER_STATE=new
	# The cluster's own list counts, as it may be older or newer than this host's inventory.
	listed=$(pick '1 { print ($2 == url ? name : $5 == "-" ? $1 : $5) "=" $2 }' | paste -sd,)
	export ETCD_INITIAL_CLUSTER="${ETCD_INITIAL_CLUSTER:-${listed:-$group}}"
	echo "first start: $name joins $ETCD_INITIAL_CLUSTER"
fi
[ ! -e "$joining" ] || (promote &)
exec "$bin/etcd"
