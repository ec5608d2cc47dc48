# Ansible managed
# A lock among the hosts that join or upgrade, kept in a Lease of the cluster. Its holder
# renews it every few seconds. Clocks may differ, so a host that waits does not read
# the times: it takes a Lease that it has itself seen unchanged for a minute.
# shellcheck shell=sh disable=SC2154

lease=kubeadm-join
lease_seconds=60

# read_lease sets $version and $holder, and notes when they last changed.
read_lease() {
	# Time in which the API was down does not count against the holder.
	state=$(admin get lease $lease --ignore-not-found -o 'jsonpath={.metadata.resourceVersion} {.spec.holderIdentity}') ||
		{ rm -f "$work/lease"; return 1; }
	version=${state%% *} holder=${state#* }
	[ -e "$work/lease" ] && [ "$state" = "$(cat "$work/lease")" ] || echo "$state" >"$work/lease"
}

lease_is_still() { [ $(($(date +%s) - $(stat -c %Y "$work/lease"))) -ge "$1" ]; }

# try_lease succeeds once this host holds the Lease.
try_lease() {
	read_lease || return
	if [ -z "$version" ]; then
		lease_object | admin create -f -
		return
	fi
	if [ "${holder:-$node}" != "$node" ] && ! lease_is_still $lease_seconds; then
		echo "it is $holder's turn"
		return 1
	fi
	# The version makes this fail for all but one of the hosts that try.
	lease_object | admin replace -f -
}

# await_lease has the patience for each control plane's turn.
await_lease() {
	for _ in $addresses; do
		(await try_lease) && return
	done
}

lease_object() {
	cat <<END
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: $lease, resourceVersion: "$version"}
spec: {holderIdentity: "$node", leaseDurationSeconds: $lease_seconds}
END
}

# patch_lease FIELD VALUE fails unless this host still holds the Lease.
patch_lease() {
	admin patch lease $lease --type=json >/dev/null --patch='[
		{"op": "test", "path": "/spec/holderIdentity", "value": "'"$node"'"},
		{"op": "add", "path": "/spec/'"$1"'", "value": "'"$2"'"}]'
}

renew_lease() { patch_lease renewTime "$(date -u +%FT%T.%6NZ)"; }

# A Lease that cannot be given back runs out.
release_lease() { patch_lease holderIdentity '' || :; }

lease_may_be_lost() { [ "$silence" -ge $((lease_seconds / 2)) ]; }

lease_is_lost() { read_lease 2>&1 && [ "$holder" != "$node" ]; }

# holding_lease TEST COMMAND... ends the command if a renewal fails and the test, one of those two, is true.
holding_lease() {
	give_up=$1
	shift
	renewed=$(date +%s)
	"$@" &
	job=$!
	while sleep 1 && kill -0 $job 2>/dev/null; do
		silence=$(($(date +%s) - renewed))
		[ $silence -ge 5 ] || continue
		if renew_lease 2>&1; then
			renewed=$(date +%s)
		elif $give_up; then
			echo "lost the Lease $lease" >&2
			kill $job
		fi
	done
	wait $job
}
