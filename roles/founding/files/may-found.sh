#!/bin/sh
# Ansible managed
# may-found.sh PORT CA DATE MARK succeeds if a host that has no data may found a
# cluster without the word of every other member. Otherwise it says why not.
#   PORT  etcd's peer port, which must be free. Empty: do not listen.
#   CA    a PEM file, whose oldest certificate tells the project's age. Empty: there is none.
#   DATE  the last day on which silence is enough, in UTC. Empty: 30 days after the CA's making.
#   MARK  a file by which an operator overrules the date
set -eu
port=$1 ca=$2 date=$3 mark=$4

refuse() {
	echo "not founding a cluster: $*" >&2
	exit 1
}

# Members that survive redial a lost one ten times a second. The first call ends the listener.
if [ "$port" ]; then
	status=0
	said=$(timeout 6 systemd-socket-activate --listen "$port" true 2>&1) || status=$?
	case $status in
	0) refuse "another member calls this host on port $port. Use a config from the current inventory, which joins it." ;;
	124) ;;
	*) refuse "cannot listen on port $port: $said" ;;
	esac
fi

[ ! -e "$mark" ] || exit 0
if [ "$date" ]; then
	end=$(date -ud "$date + 1 day" +%s)
elif [ "$ca" ]; then
	# Not every image has openssl. In DER a time before 2050 is the bytes 23 and 13, and then YYMMDDhhmmssZ.
	made=$(grep -E '^[A-Za-z0-9+/=]+.?$' "$ca" | base64 -di | LC_ALL=C grep -aoE "$(printf '\027\r')[0-4][0-9]{11}Z" | sort | head -n 1 | cut -c3-8)
	[ "$made" ] || refuse "$ca has no certificate"
	# rolec backdates a certificate by a day.
	end=$(date -ud "20$made + 32 days" +%s)
else
	exit 0
fi
[ "$(date +%s)" -lt "$end" ] || refuse "the project is not new, so it may have one that is down or lost." \
	"Use a config from the current inventory, or restore a snapshot. For a new, empty cluster, run: touch $mark"
