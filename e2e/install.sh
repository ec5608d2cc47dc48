#!/bin/sh
# Installs the Debian packages that the lab needs and this machine lacks. The lab
# provides itself with the rest. "install.sh vm" adds those of the virtual machine.
set -eu

[ "$(id -u)" = 0 ] || { echo "the lab makes namespaces and mounts: run it as root" >&2; exit 1; }
command -v micromamba >/dev/null || { echo "the lab takes Consul and Ansible from conda-forge: install micromamba" >&2; exit 1; }

wanted=${1-}
set --
command -v mmdebstrap >/dev/null || set -- "$@" mmdebstrap
command -v ip >/dev/null || set -- "$@" iproute2
# Ignition is partly C.
command -v gcc >/dev/null || set -- "$@" gcc
[ -e /usr/include/blkid/blkid.h ] || set -- "$@" libblkid-dev
if [ "$wanted" = vm ]; then
	[ "$(uname -m)" = x86_64 ] || { echo "the virtual machine's image can only be built on amd64" >&2; exit 1; }
	command -v qemu-system-x86_64 >/dev/null || set -- "$@" qemu-system-x86
	command -v qemu-img >/dev/null || set -- "$@" qemu-utils
	command -v mke2fs >/dev/null || set -- "$@" e2fsprogs
	command -v ssh >/dev/null || set -- "$@" openssh-client
fi
[ $# -gt 0 ] || exit 0
apt-get update -qq
# An old keyring cannot verify the hosts' release.
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" debian-archive-keyring
