#!/bin/sh
# Gives a lab host a default route, one interface of each awkward kind, and a mount.
set -eu
ip route add default via 192.168.122.1
ip address add 192.168.122.200/24 dev eth0
ip address add 10.1.2.3/13 broadcast + dev eth0
ip address add 10.200.0.1/27 dev eth0 label eth0:1
ip address add fd00:1::5/64 dev eth0 nodad
ip -6 route add default via fd00:1::1
ip link add br-ex type bridge
ip address add 172.16.0.1/32 dev br-ex
ip link add private type veth peer name spare
ip address add 10.9.0.1 peer 10.9.0.2 dev private
ip link set private up
echo '127.0.1.1 node.example.test a b' >>/etc/hosts
printf 'search one.test two.test\nnameserver 127.0.0.1\n' >/etc/resolv.conf
mkdir "/mnt/a disk"
mount -t tmpfs -o size=3m /dev/scratch "/mnt/a disk"
