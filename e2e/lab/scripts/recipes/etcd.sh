#!/bin/sh
# etcd.sh OUT VERSION builds etcd from its Go modules, and packs it as its makers
# do in OUT/release.tar.gz.
set -eu
out=$1 version=$2
top=etcd-v$version-linux-$(go env GOARCH)
export CGO_ENABLED=0 GOWORK=off

mkdir -p "$out/$top"
cd "$out"
go mod init lab
go get "go.etcd.io/etcd/server/v3@v$version" "go.etcd.io/etcd/etcdctl/v3@v$version" "go.etcd.io/etcd/etcdutl/v3@v$version"
go build -ldflags='-s -w' -o "$top" go.etcd.io/etcd/server/v3 go.etcd.io/etcd/etcdctl/v3 go.etcd.io/etcd/etcdutl/v3
mv "$top/server" "$top/etcd"
# Upstream's archives belong to the user who built them, too. No host has this one.
tar --owner=2000 --group=2000 -czf release.tar.gz "$top"
