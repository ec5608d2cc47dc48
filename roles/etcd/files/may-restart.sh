#!/bin/sh
# Fails if restarting this member would leave two down.
# shellcheck disable=SC1091,SC2016,SC2086,SC2154
. /etc/etcd/members.sh
systemctl is-active --quiet etcd.service && has_data && [ ! -e "$joining" ] || exit 0

survey "$url" $others
# None answers while the protocol changes, and the inventory stands in.
[ "$members" ] || members=$(echo "$group" | tr , '\n' | sed -E 's/^([^=]*)=(.*)/- \2 voter unknown \1/')

voters=1 up=1 down=''
while read -r _ at role client member; do
	[ "$role" = voter ] && [ "$member" != "$name" ] || continue
	voters=$((voters + 1))
	if is_up "$at"; then
		up=$((up + 1))
	elif [ "$client" != - ]; then
		down=$member
	fi
done <<END
$members
END

# With no quorum there is nothing to lose, and the restart may be the cure.
[ "$down" ] && [ $((up * 2)) -gt $voters ] || exit 0
echo "not restarting while $down is down: mend it first (-l $down), or set etcd_restart_guard=false" >&2
exit 1
