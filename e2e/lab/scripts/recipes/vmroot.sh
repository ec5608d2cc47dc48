#!/bin/sh
# vmroot.sh OUT RELEASE installs the packages of a virtual machine, with a kernel
# and an SELinux policy. vm.sh makes a disk of them.
set -eu
out=$1 release=$2

packages=linux-image-amd64,dracut,dracut-network,systemd,systemd-sysv,udev,dbus,libpam-systemd
packages=$packages,cloud-init,ignition,gdisk,e2fsprogs,dosfstools
packages=$packages,selinux-policy-default,policycoreutils,selinux-utils
packages=$packages,procps,iproute2,kmod,sudo,openssh-server,curl,ca-certificates,busybox,acl,cron,unzip,python3-apt,python3-debian

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
# The kernel's package would make an initramfs, and one without Ignition.
INITRD=No unshare --mount --pid --fork --kill-child --mount-proc --uts --ipc \
	mmdebstrap --mode=root --variant=apt --architectures=amd64 --include="$packages" \
	--aptopt='Acquire::Check-Valid-Until "false"' \
	--dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
	--dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*/*' \
	--dpkgopt='path-exclude=/usr/lib/modules/*/kernel/sound/*' \
	--dpkgopt='path-exclude=/usr/lib/modules/*/kernel/drivers/gpu/*' \
	--dpkgopt='path-exclude=/usr/lib/modules/*/kernel/drivers/media/*' \
	--dpkgopt='path-exclude=/usr/lib/modules/*/kernel/drivers/net/ethernet/*' \
	--dpkgopt='path-exclude=/usr/lib/modules/*/kernel/drivers/net/wireless/*' \
	"$release" "$out" ${mirror:+"$mirror"}
