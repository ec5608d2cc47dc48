#!/bin/sh
# before-upgrade.sh APISERVER VERSION SNAPSHOT runs the etcd role's script SNAPSHOT
# if this host has an API server of another release than VERSION.
[ -x "$1" ] || exit 0
case $("$1" --version) in *" v$2" | *" v$2"[!0-9]*) exit 0 ;; esac
"$3" kubernetes && exit
echo "To upgrade without a snapshot of etcd, set etcd_snapshot_before_upgrade=false." >&2
exit 1
