#!/bin/sh
# enter.sh DIR SCRIPT runs a shell script in the host whose folder is DIR.
set -eu
read -r pid cgroup <"$1/running"
echo $$ >"$cgroup/cgroup.procs"
# A shell does the forking. nsenter would stop itself when a shutdown stops its child,
# never reap that, and so keep the host from ending.
# shellcheck disable=SC2016
exec env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
	setpriv --bounding-set "$LAB_CAPABILITIES" \
	nsenter --no-fork --target "$pid" --mount --uts --ipc --net --pid --cgroup sh -c 'sh -c "$0"; exit' "$2"
