#!/bin/sh
# ignition.sh OUT VERSION builds Ignition from its Go module, as OUT/ignition.
set -eu
out=$1 version=$2
module=github.com/coreos/ignition/v2
export CGO_ENABLED=1 GOWORK=off

mkdir -p "$out"
cd "$out"
go mod init lab
go get "$module@$version"
go build -mod=mod -ldflags="-s -w -X $module/internal/version.Raw=$version" -o ignition "$module/internal"
