#!/bin/sh
# Runs in a new host before its first boot, and makes it a quiet, offline machine.
set -eu
cd /etc

# cloud-init reads a local seed or nothing, and is off until it is given one.
if [ -d cloud ]; then
	: >cloud/cloud-init.disabled
	cat >cloud/cloud.cfg.d/99-lab.cfg <<'END'
datasource_list: [NoCloud, None]
network: {config: disabled}
growpart: {mode: "off"}
resize_rootfs: false
ssh_deletekeys: false
ssh_genkeytypes: [ed25519]
apt: {preserve_sources_list: true}
locale: false
grub_dpkg: {enabled: false}
END
fi
# Do to every host what cloud-init and networkd would do to some.
[ ! -d sudoers.d ] || chmod 750 sudoers.d
mkdir -p systemd/system/sockets.target.wants

echo '127.0.0.1 localhost' >hosts
echo localhost >hostname
: >resolv.conf
: >machine-id
rm -f apt/sources.list apt/sources.list.d/* systemd/system/timers.target.wants/*

cd systemd
for unit in systemd-binfmt systemd-pstore systemd-modules-load systemd-firstboot console-getty e2scrub_reap sshd-keygen; do
	ln -sf /dev/null system/$unit.service
done
ln -sf /dev/null system/proc-sys-fs-binfmt_misc.automount
mkdir -p system-generators system-preset
# This one can listen on vsock, which no namespace confines.
ln -sf /dev/null system-generators/systemd-ssh-generator
# Debian has no catch-all preset, so a first boot would enable every unit.
echo 'disable *' >system-preset/50-lab.preset
