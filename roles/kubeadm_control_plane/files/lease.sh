# Ansible managed
# A lock among the hosts that join, kept in a Lease of the cluster. Its holder
# renews it every few seconds. Clocks may differ, so a host that waits does not read
# the times: it takes a Lease that it has itself seen unchanged for a minute.
# shellcheck shell=sh disable=SC2154

lease=kubeadm-join
lease_seconds=60

# try_lease succeeds once this host holds the Lease.
try_lease() {
	# Time in which the API was down does not count against the holder.
	state=$(admin get lease $lease --ignore-not-found -o 'jsonpath={.metadata.resourceVersion} {.spec.holderIdentity}') ||
		{ rm -f "$work/lease"; return 1; }
	version=${state%% *} holder=${state#* }
	if [ -z "$version" ]; then
		lease_object | admin create -f -
		return
	fi
	[ "$state" = "$(cat "$work/lease" 2>/dev/null)" ] || echo "$state" >"$work/lease"
	if [ "${holder:-$node}" != "$node" ] && [ $(($(date +%s) - $(stat -c %Y "$work/lease"))) -lt $lease_seconds ]; then
		echo "$holder is joining"
		return 1
	fi
	# The version makes this fail for all but one of the hosts that try.
	lease_object | admin replace -f -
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

# holding_lease COMMAND... ends the command before another host could take the Lease.
holding_lease() {
	renew_lease || return
	renewed=$(date +%s)
	"$@" &
	job=$!
	while sleep 1 && kill -0 $job 2>/dev/null; do
		silence=$(($(date +%s) - renewed))
		[ $silence -ge 5 ] || continue
		if renew_lease; then
			renewed=$(date +%s)
		elif [ $silence -ge $((lease_seconds / 2)) ]; then
			echo "lost the Lease $lease" >&2
			kill $job
		fi
	done
	wait $job
}
