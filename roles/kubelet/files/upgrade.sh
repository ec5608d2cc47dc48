#!/bin/sh
# Drains this node, replaces its kubelet with kubelet.next, and uncordons it once it is Ready.
# "upgrade.sh resume" does so only if an earlier run had begun. The settings are in the environment.
#
# All is done with the kubelet's own credential. "kubectl drain" would need to read every pod and
# DaemonSet, so this evicts the pods itself.
#
# A node has a label from before it is cordoned until it is uncordoned. The label tells the next
# run whether to uncordon, and tells other nodes to wait, whichever tool runs them.
set -eu
label=rolec/upgrade
node=$(echo "$NODE_NAME" | tr '[:upper:]' '[:lower:]')
kubelet=$BIN_DIR/kubelet
# Were it named in the command, "rolec diff" would predict a restart on every run.
unit=kubelet.service

kube() {
	"$BIN_DIR/kubectl" --kubeconfig=/etc/kubernetes/kubelet.conf --cache-dir=/run/kubelet-upgrade --request-timeout=20s "$@"
}

die() {
	printf '%s\n' "$@" >&2
	exit 1
}

# within SECONDS sets the time at which is_late becomes true.
within() { deadline=$(($(date +%s) + $1)); }
is_late() { [ "$(date +%s)" -ge "$deadline" ]; }

# ask ARGUMENT... is kubectl for an API that may be restarting. Its last error is kept apart from its output.
ask() (
	within "$HEALTH_TIMEOUT"
	until { error=$(kube "$@" 2>&1 >&3); } 3>&1; do
		! is_late || die "$node cannot be upgraded, as it got no answer from the API in $HEALTH_TIMEOUT seconds:" "$error"
		sleep 2
	done
)

# field JSONPATH prints a part of the Node, or nothing if there is no Node.
field() { ask get node "$node" --ignore-not-found -o "jsonpath=$1"; }
patch() { ask patch node "$node" --type=merge --patch "$1" >/dev/null; }
labels() { printf '"metadata": {"labels": {"%s": %s}}' $label "$1"; }

version_of() { "$1" --version | sed 's/.* v//'; }
minor_of() { echo "$1" | cut -d. -f2; }

check_versions() {
	case $next in
	"$VERSION" | "$VERSION"[!0-9]*) ;;
	*) die "The download is kubelet $next, but kubernetes_version is $VERSION. Change kubelet_url and kubernetes_checksums with it." ;;
	esac
	server=$(ask get --raw /version)
	server=$(echo "$server" | sed -n 's/.*"gitVersion": *"v\([^"]*\).*/\1/p')
	[ "$(minor_of "$next")" -le "$(minor_of "$server")" ] ||
		die "kubelet $next would be newer than its API server, which has $server. Upgrade the control planes first."
}

# A node labels itself before it counts, so of two that come at once, at least one sees the other.
take_turn() {
	waited_for=
	while :; do
		if [ -z "$afterwards" ]; then
			unschedulable=$(field '{.spec.unschedulable}')
			if [ "$unschedulable" = true ]; then afterwards=keep-cordoned; else afterwards=uncordon; fi
			patch "{$(labels "\"$afterwards\"")}"
		fi
		others=$(ask get nodes --selector=$label --field-selector="metadata.name!=$node" -o 'jsonpath={.items[*].metadata.name}')
		[ "$(echo "$others" | wc -w)" -ge "$AT_ONCE" ] || return 0
		patch "{$(labels null)}"
		afterwards=

		[ "$others" = "$waited_for" ] || within $((DRAIN_TIMEOUT + HEALTH_TIMEOUT))
		waited_for=$others
		! is_late || die "$node is not upgraded, as the upgrade of $others has not ended. Finish that first, with a rollout that is limited to it." \
			"If that node is gone for good, delete it with kubectl."
		sleep $((2 + $(od -An -N1 -tu1 /dev/urandom) % 8))
	done
}

# pods prints UID, NAMESPACE, NAME and the kind of controller, for each pod that a drain evicts.
pods() {
	all=$(ask get pods --all-namespaces --field-selector="spec.nodeName=$node,status.phase!=Succeeded,status.phase!=Failed" \
		-o 'jsonpath={range .items[*]}{.metadata.uid} {.metadata.namespace} {.metadata.name} {.metadata.ownerReferences[?(@.controller==true)].kind}{"\n"}{end}') || exit
	echo "$all" | awk 'NF && $4 != "DaemonSet" && $4 != "Node"'
}

# evict UID NAMESPACE NAME prints why the pod is still there.
evict() {
	if error=$(printf '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}, "deleteOptions": {"preconditions": {"uid": "%s"}}}' "$3" "$1" |
		kube create --raw "/api/v1/namespaces/$2/pods/$3/eviction" --filename=- 2>&1); then
		error='it is evicted, but has not ended'
	fi
	echo "$2/$3: $error"
}

# A pod that tolerates the cordon may come back, so only those that are there at first count.
drain() {
	left=$(pods)
	alone=$(echo "$left" | awk 'NF == 3 { print $2 "/" $3 }')
	[ -z "$alone" ] || die "$node cannot be drained, as no controller would replace these pods:" "$alone" "Delete them, and run again. $stays"
	# Only a running kubelet ends its pods.
	systemctl start --no-block $unit
	within "$DRAIN_TIMEOUT"
	while [ "$left" ]; do
		reasons=$(echo "$left" | while read -r uid namespace name _; do evict "$uid" "$namespace" "$name"; done)
		sleep 2
		present=$(pods)
		left=$(echo "$present" | grep -Fx "$left" || :)
		[ -z "$left" ] || ! is_late ||
			die "$node is not drained after $DRAIN_TIMEOUT seconds:" "$reasons" "Make room for these pods or raise kubelet_drain_timeout, and run again. $stays"
	done
}

replace() {
	mv -f "$kubelet.next" "$kubelet"
	if command -v restorecon >/dev/null; then restorecon "$kubelet"; fi
	systemctl daemon-reload
	systemctl restart $unit || die "$(journalctl --unit $unit --lines 10 --no-pager)" "kubelet $next does not start. $stays"
}

await_ready() {
	within "$HEALTH_TIMEOUT"
	while :; do
		status=$(field '{.status.nodeInfo.kubeletVersion} Ready={.status.conditions[?(@.type=="Ready")].status}')
		[ "$status" != "v$next Ready=True" ] || return 0
		! is_late || die "$node is not Ready with kubelet $next after $HEALTH_TIMEOUT seconds, but says: $status. $stays"
		sleep 2
	done
}

stays="It stays cordoned until a run succeeds here."
afterwards=$(field "{.metadata.labels.$label}")
[ "$afterwards" ] || [ "${1-}" != resume ] || exit 0
next=$(version_of "$kubelet.next")
check_versions

state=$(field '{.metadata.name} {.spec.unschedulable}')
if [ -z "$state" ]; then
	# It has not registered, so the cluster has put nothing on it.
	replace
else
	[ "$afterwards" ] && [ "$state" = "$node true" ] || take_turn
	patch '{"spec": {"unschedulable": true}}'
	if [ "$DRAIN" = yes ] && [ "$(version_of "$kubelet")" != "$next" ]; then drain; fi
	replace
	await_ready
	if [ "$afterwards" = uncordon ]; then
		patch "{$(labels null), \"spec\": {\"unschedulable\": null}}"
	else
		patch "{$(labels null)}"
	fi
fi
rm "$MARK"
echo "upgraded $node to $next"
