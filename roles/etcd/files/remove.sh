#!/bin/sh
# remove.sh NAME... removes the members that have these names or IDs, and prints each that it removed.
# Several hosts may run it at once.
# shellcheck disable=SC1091,SC2016,SC2086,SC2154
. /etc/etcd/members.sh
has_data || exit 0
wanted=" $* "

refuse() {
	echo "not removing $member: $*" >&2
	exit 1
}

# Sets $id, $at, $role, $client and $member. One that is down goes first, as that never costs the quorum.
choose() {
	survey "$url" $others
	member=$*
	[ "$members" ] || refuse "no member answers"
	chosen=''
	while read -r id at role client member; do
		case $wanted in *" $id "* | *" $member "*) chosen="$id $at $role $client $member" ;; *) continue ;; esac
		is_up "$at" || return 0
	done <<-END
		$members
	END
	[ "$chosen" ] && read -r id at role client member <<-END
		$chosen
	END
}

check_quorum() {
	left=0 up=0 down=''
	for other in $(pick '$3 == "voter" { print $2 }'); do
		[ "$other" != "$at" ] || continue
		left=$((left + 1))
		if is_up "$other"; then up=$((up + 1)); else down="$down $other"; fi
	done
	[ $((up * 2)) -gt $left ] || refuse "that would cost the quorum, as only $up of the other $left members would be up. Mend these first:$down"
}

# etcd itself refuses for some seconds after a member has started.
deadline=$(($(date +%s) + 30))
while choose "$@"; do
	[ "$member" != - ] || member=$id
	case ,$group, in *",$member="* | *"=$at,"*) ! is_up "$at" || refuse "it is alive, and its name or address is in the inventory" ;; esac
	[ "$role" = learner ] || check_quorum
	# If it leads, it hands over, which saves an election. Otherwise this fails.
	! is_up "$at" || "$bin/etcdctl" --endpoints="$client" move-leader "$(pick '$5 == name { print $1 }')" >/dev/null 2>&1
	if said=$("$bin/etcdctl" --endpoints="$local_client" member remove "$id" 2>&1); then
		echo "removed $member"
	elif [ "$(date +%s)" -ge $deadline ]; then
		refuse "${said##*Error: }"
	fi
	sleep 1
done
