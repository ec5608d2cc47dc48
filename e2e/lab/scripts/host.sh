#!/bin/sh
# host.sh IMAGE DIR is process 1 of a host, in namespaces of its own. It lays the
# disk in DIR over IMAGE, leaves the real machine's files behind, prints "ready",
# and becomes systemd when it reads a line.
set -eu
image=$1 dir=$2
[ $$ = 1 ] || { echo "host.sh needs namespaces of its own" >&2; exit 1; }
mount --make-rprivate /

# Nothing of the real machine is bind-mounted, so no remount can reach it.
rm -rf "$dir/work"
mkdir -p "$dir/work" "$dir/disk" "$dir/root"
mount -t overlay -o "volatile,lowerdir=$image,upperdir=$dir/disk,workdir=$dir/work" lab "$dir/root"
cd "$dir/root"

# A CoreOS-like image names its read-only tree.
case $(cat usr/lib/lab/read-only 2>/dev/null) in
/usr) mount --bind -o ro usr usr ;;
/)
	mount --bind etc etc
	mount --bind var var
	mount -t tmpfs tmpfs tmp
	mount -o remount,bind,ro .
	;;
esac

mount -t tmpfs -o mode=755 tmpfs run
mount -t tmpfs -o mode=755 tmpfs dev
for device in null:3 zero:5 full:7 random:8 urandom:9; do
	mknod -m 666 "dev/${device%:*}" c 1 "${device#*:}"
done
mknod -m 666 dev/tty c 5 0
mkdir dev/pts
mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx

# What is kernel-wide is read-only. Only the host's own network settings are not.
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t proc proc proc
mount --bind proc/sys/net proc/sys/net
for path in proc/sys proc/sysrq-trigger proc/irq proc/bus proc/fs proc/acpi; do
	[ -e $path ] || continue
	mount --rbind $path $path
	mount -o remount,bind,ro $path
done
mkdir run/lab
cat proc/sys/kernel/random/uuid >run/lab/boot_id
mount --bind run/lab/boot_id proc/sys/kernel/random/boot_id
echo >run/lab/cmdline
mount --bind run/lab/cmdline proc/cmdline

pivot_root . mnt
cd /
hash -r
umount --lazy /mnt
mount --make-rshared /
hostname localhost
PATH=/usr/bin:/usr/lib/lab
exec setpriv --bounding-set "$LAB_CAPABILITIES" sh -c \
	'echo ready; read -r _ && exec env -i container=lab /lib/systemd/systemd </dev/null >/dev/null'
