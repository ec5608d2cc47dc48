#!/bin/sh
# enter.sh DIR SCRIPT runs a shell script in the host whose folder is DIR.
set -eu
read -r pid cgroup <"$1/running"
echo $$ >"$cgroup/cgroup.procs"
exec env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
	setpriv --bounding-set "$LAB_CAPABILITIES" \
	nsenter --target "$pid" --mount --uts --ipc --net --pid --cgroup sh -c "$2"
