#!/bin/sh
# upgrade-is-due.sh KUBELET VERSION MARK prints "due" if this host is a node whose kubelet
# has another release than VERSION, or whose last upgrade did not end.
[ -x "$1" ] && [ -e /etc/kubernetes/kubelet.conf ] || exit 0
if [ -e "$3" ]; then
	echo due
	exit
fi
case $("$1" --version) in
*" v$2" | *" v$2"[!0-9]*) ;;
*) echo due ;;
esac
