#!/bin/sh
# cni.sh OUT PREFIX packs the CNI plugins of a conda prefix as their makers do, in
# OUT/release.tar.gz. Upstream's files, too, belong to a user that no host has.
set -eu
mkdir -p "$1"
tar --owner=2000 --group=2000 -C "$2/lib/cni" -c ./bridge ./host-local ./loopback ./portmap | gzip -1 >"$1/release.tar.gz"
