#!/bin/sh
# coredns.sh OUT VERSION builds CoreDNS from its Go module, and packs it as its
# makers do in OUT/release.tar.gz. Plugins that the skydns role does not use are
# left out: they take many minutes to compile.
set -eu
out=$1 version=$2
export CGO_ENABLED=0 GOWORK=off

mkdir -p "$out"
cd "$out"
{
	echo 'package main'
	echo 'import "github.com/coredns/coredns/coremain"'
	for plugin in bind cache errors etcd forward kubernetes loadbalance log ready; do
		echo "import _ \"github.com/coredns/coredns/plugin/$plugin\""
	done
	echo 'func main() { coremain.Run() }'
} >main.go
go mod init lab
go get "github.com/coredns/coredns@v$version"
go build -mod=mod -ldflags='-s -w' -o coredns .
tar --owner=2000 --group=2000 -czf release.tar.gz coredns
