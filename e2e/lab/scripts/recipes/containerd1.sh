#!/bin/sh
# containerd1.sh OUT DEBS packs Debian's containerd, which is a 1.x, as its makers
# do in OUT/release.tar.gz, and writes its version to OUT/version.
set -eu
mkdir -p "$1"
cd "$1"
dpkg-deb --extract "$2"/archives/containerd_*.deb .
dpkg-deb --field "$2"/archives/containerd_*.deb Version | grep -Eo '^[0-9.]+' >version
tar -C usr -c bin/containerd bin/containerd-shim-runc-v2 bin/ctr | gzip -1 >release.tar.gz
