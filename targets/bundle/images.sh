#!/bin/sh
# Puts one of the bundle's images into containerd. The hosts' scripts call this:
#
#   images.sh has NAMESPACE NAME MANIFEST       exits with 0, with 1 if it is missing, or with 2 if containerd is down
#   images.sh import NAMESPACE NAME MANIFEST MEDIA-TYPE BLOB...
#
# For any containerd but containerd.service, they set CONTAINERD_ADDRESS, and ROLEC_CTR to its client.

verb=$1 namespace=$2 name=$3 manifest=$4
shift 4
socket=${CONTAINERD_ADDRESS:-/run/containerd/containerd.sock}
# The kubelet's garbage collection spares an image with this label.
pin=io.cri-containerd.pinned

# Sets $client to the ctr that came with the running containerd.
is_up() {
	[ -S "$socket" ] || return
	client=${ROLEC_CTR-}
	if [ -z "$client" ]; then
		daemon=$(readlink "/proc/$(systemctl show --property=MainPID --value containerd.service 2>/dev/null)/exe")
		client=${daemon%/*}/ctr
		[ -x "$client" ] || client=$(PATH=$PATH:/usr/local/bin:/opt/bin command -v ctr) || return
	fi
	ask version >/dev/null 2>&1
}

ask() {
	set -- --address "$socket" --namespace "$namespace" "$@"
	# k3s has it built in.
	[ "${client##*/}" = ctr ] || set -- ctr "$@"
	"$client" "$@"
}

# An image that was pulled leads to the manifest through an index, and is as good.
is_whole() {
	[ "$(ask images check --quiet "name==\"$name\"" 2>/dev/null)" = "$name" ] || return
	target=$(ask images list "name==\"$name\"" | awk 'NR == 2 { print $3 }')
	[ "$target" = "sha256:$manifest" ] || ask content get "$target" | grep -q "sha256:$manifest"
}

is_pinned() {
	[ "$(ask images list --quiet "name==\"$name\",labels.\"$pin\"==pinned")" ]
}

# load MEDIA-TYPE BLOB...
# Streams an OCI layout, of links into the bundle, so that it needs no room.
load() {
	layout=$(mktemp -d) || return
	trap 'rm -rf "$layout"' EXIT
	printf '{"imageLayoutVersion":"1.0.0"}' >"$layout/oci-layout"
	printf '{"schemaVersion":2,"manifests":[{"mediaType":"%s","digest":"sha256:%s","size":%d,"annotations":{"io.containerd.image.name":"%s"}}]}' \
		"$1" "$manifest" "$(($(wc -c <"$ROLEC_BUNDLE/artifacts/$manifest")))" "$name" >"$layout/index.json"
	shift
	mkdir -p "$layout/blobs/sha256" || return
	for blob; do
		ln -s "$ROLEC_BUNDLE/artifacts/$blob" "$layout/blobs/sha256/" || return
	done
	tar -C "$layout" -chf - oci-layout index.json blobs | ask images import -
}

case $verb in
has)
	is_up || exit 2
	is_whole && is_pinned || exit 1
	;;
import)
	tries=30
	until is_up; do
		[ $((tries -= 1)) -gt 0 ] || { echo "cannot import $name: ctr is missing, or containerd does not answer at $socket" >&2 && exit 1; }
		sleep 1
	done
	is_whole || load "$@" || exit
	ask images label "$name" "$pin=pinned" >/dev/null || exit
	is_whole || { echo "containerd lacks a part of $name after its import" >&2 && exit 1; }
	;;
*) exit 2 ;;
esac
