#!/bin/sh
# minimal.sh OUT RELEASE makes a root filesystem with the essential packages, apt,
# and only what it takes to boot in the lab.
set -eu
out=$1 release=$2

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
unshare --mount --pid --fork --kill-child --mount-proc --uts --ipc \
	mmdebstrap --mode=root --variant=apt --include=systemd,systemd-sysv,dbus,iproute2 \
	--aptopt='Acquire::Check-Valid-Until "false"' --dpkgopt=force-unsafe-io \
	"$release" "$out" ${mirror:+"$mirror"}
