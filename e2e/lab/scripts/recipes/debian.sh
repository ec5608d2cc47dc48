#!/bin/sh
# debian.sh OUT RELEASE makes the hosts' root filesystem. It has no etcd and no
# CoreDNS, or a role that installs them would prove nothing.
set -eu
out=$1 release=$2

packages=systemd,systemd-sysv,dbus,cloud-init,ignition
packages=$packages,procps,iproute2,kmod,sudo,openssh-server,curl,ca-certificates,busybox
# What Ansible's own modules need on a host.
packages=$packages,python3-apt,python3-debian,gnupg,acl,cron,locales,tzdata,unzip,xz-utils

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
unshare --mount --pid --fork --kill-child --mount-proc --uts --ipc \
	mmdebstrap --mode=root --variant=apt --include="$packages" \
	--aptopt='Acquire::Check-Valid-Until "false"' \
	--dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
	--dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*/*' \
	"$release" "$out" ${mirror:+"$mirror"}
