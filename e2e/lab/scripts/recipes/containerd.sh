#!/bin/sh
# containerd.sh OUT VERSION builds containerd 2 from its Go module, and packs it
# as its makers do in OUT/release.tar.gz.
set -eu
out=$1 version=$2
module=github.com/containerd/containerd/v2
export CGO_ENABLED=0 GOWORK=off

mkdir -p "$out/bin"
cd "$out"
go mod init lab
go get "$module@v$version"
go build -mod=mod -tags no_btrfs,no_devmapper,no_zfs,no_tracing -ldflags='-s -w' -o bin \
	"$module/cmd/containerd" "$module/cmd/containerd-shim-runc-v2" "$module/cmd/ctr"
tar -c bin | gzip -1 >release.tar.gz
