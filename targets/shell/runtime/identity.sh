# shellcheck shell=sh
# Which member of its group the node is.

find_name() {
	own_name=$(uname -n)
	own_short_name=${own_name%%.*}
	case $own_name. in .* | localhost.* | *[!a-zA-Z0-9._-]*) fail 'this machine has no valid hostname' ;; esac
}

# find_address WHERE ARGUMENT...
# Takes the first lasting address that ip prints.
find_address() {
	r=$1
	shift
	own_address=$(ip -o "$@" | sed -En '/ temporary | tentative /d; s/.* (src|inet6?) ([^ /]+).*/\2/p' | head -n 1)
	[ "$own_address" ] || fail "this machine has no address $r: see rolec_interface and rolec_cidr"
}
