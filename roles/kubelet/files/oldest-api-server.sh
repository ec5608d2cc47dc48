#!/bin/sh
# oldest-api-server.sh AHEAD CERTIFICATE KEY HOST:PORT... prints the minor release that is
# AHEAD after the oldest of the API servers that answer, or nothing if none does.
ahead=$1 certificate=$2 key=$3
shift 3

# A new node has no CA yet. The answer can only stop a run, so it need not be verified.
for server; do
	set -- --insecure --fail --silent --noproxy '*' --connect-timeout 2 --max-time 10
	[ ! -r "$key" ] || set -- "$@" --cert "$certificate" --key "$key"
	curl "$@" "https://$server/version" | sed -n 's/.*"gitVersion": *"v1\.\([0-9]*\).*/\1/p' &
done | sort -n | awk -v ahead="$ahead" 'NR == 1 { print "1." ($1 + ahead) }'
