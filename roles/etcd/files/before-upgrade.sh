#!/bin/sh
# before-upgrade.sh PROGRAM takes a snapshot if a member with data is about to get another etcd.
# shellcheck disable=SC1091,SC2154
. /etc/etcd/members.sh
has_data && [ -e "$bin/etcd" ] && ! cmp -s "$1" "$bin/etcd" || exit 0
"$bin/etcd-snapshot" upgrade && exit
echo "To change etcd without one, set etcd_snapshot_before_upgrade=false." >&2
exit 1
