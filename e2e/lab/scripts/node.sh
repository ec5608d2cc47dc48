#!/bin/sh
# Runs early in each boot of a Kubernetes node, and gives it private stand-ins for
# what a node would take from the machine.
set -eu
mkdir -p /run/lab/sysctl /var/lib/containerd

# The kubelet insists on writing these.
for name in kernel/panic kernel/panic_on_oops kernel/keys/root_maxkeys kernel/keys/root_maxbytes vm/overcommit_memory vm/panic_on_oom; do
	cat "/proc/sys/$name" >"/run/lab/sysctl/${name##*/}"
	mount --bind "/run/lab/sysctl/${name##*/}" "/proc/sys/$name"
done
ln -s null /dev/kmsg

# Containers are overlays, which cannot lie on the host's own.
mount -t tmpfs -o mode=711 tmpfs /var/lib/containerd

# Services' addresses need a route. It leads nowhere: the bridge has no other interface.
if [ "$(ip -4 route show dev eth0)" ]; then
	ip route replace default via 192.168.122.1
fi
