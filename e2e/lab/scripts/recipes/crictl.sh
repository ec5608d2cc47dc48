#!/bin/sh
# crictl.sh OUT VERSION builds crictl from its Go module, as OUT/crictl.
set -eu
out=$1 version=$2
module=sigs.k8s.io/cri-tools
export CGO_ENABLED=0 GOWORK=off

mkdir -p "$out"
cd "$out"
go mod init lab
go get "$module@v$version"
go build -mod=mod -ldflags='-s -w' -o crictl "$module/cmd/crictl"
