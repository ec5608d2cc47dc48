#!/bin/sh
# Runs in a host before its first boot, as an initramfs would, and applies
# /run/config.ign with the real Ignition: the one in /run/lab/bin, or else Debian's.
# It has a mount namespace of its own.
set -eu
export IGNITION_CONFIG_FILE=/run/config.ign
# As on Flatcar. Debian's sshd does not read the fragments that Fedora CoreOS uses.
export IGNITION_WRITE_AUTHORIZED_KEYS_FRAGMENT=false

# Ignition relabels what it writes, and the lab has no SELinux policy.
mkdir -p /etc/selinux /run/lab/bin /run/lab/sysroot
echo SELINUXTYPE=none >/etc/selinux/config
ln -s /bin/true /run/lab/bin/setfiles
PATH=/run/lab/bin:$PATH:/usr/lib/dracut/modules.d/30ignition

mount --rbind / /run/lab/sysroot
for stage in fetch-offline files; do
	ignition -platform file -stage $stage -root /run/lab/sysroot -log-to-stdout
done
rm -r /etc/selinux/config /run/lab/bin

# systemd applies Ignition's presets on a first boot only.
echo uninitialized >/etc/machine-id
