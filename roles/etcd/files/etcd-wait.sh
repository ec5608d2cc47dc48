#!/bin/sh
# Ansible managed
# etcd-wait SECONDS waits until this member has a vote and a quorum.
# shellcheck disable=SC1091,SC2016,SC2046,SC2086,SC2154
. /etc/etcd/members.sh
start=$(date +%s)

fail() {
	echo "$*" >&2
	exit 1
}

# When hosts are set up in turn, a quorum is impossible early in the group.
# So running is enough, for as long as too few peers run.
is_ahead() {
	[ "$early" ] && [ ! -e "$joining" ] && probe "$url" && [ "$found" != silence ] || return
	survey "$url" $others
	if is_formed; then
		has_data || return
		set -- $(pick '$3 == "voter" { print $2 }')
		silent=0
		for peer; do is_up "$peer" || silent=$((silent + 1)); done
	else
		has_data || [ "$state" = new ] || return
		set -- "$url" $others
	fi
	[ $((silent * 2)) -ge $# ] && echo "etcd runs, and has a quorum once $(($# / 2 + 1)) members do"
}

# etcd can be healthy for some seconds before it has announced itself. Until then its clients time out.
is_ready() {
	health=$("$bin/etcd-health" 2>&1) || return
	health='it is a learner, or serves no clients yet'
	[ ! -e "$joining" ] && { ask "$local_client/version" >/dev/null || [ $? != 28 ]; }
}

until is_ready; do
	if systemctl is-active etcd.service | grep -qEx 'inactive|failed'; then
		fail "etcd is not running"
	fi
	is_ahead && exit
	log=$(journalctl --unit etcd.service --since "@$((start + 1))" --output cat)
	case $log in *'permanently removed'*)
		fail "this member was removed from the cluster. To join it afresh, run: mv $data/member $data/removed"
	esac
	refusal=$(printf %s "$log" | grep -E -m 1 '^not (founding|joining)') && fail "$refusal"
	if [ "$(date +%s)" -ge $((start + $1)) ]; then
		fail "etcd has no quorum after $1 seconds: $health
$(journalctl --unit etcd.service --lines 5 --no-pager)"
	fi
	sleep 1
done
