#!/bin/sh
# vm.sh OUT ROOT makes a virtual machine of what vmroot.sh installed: a kernel, an
# initramfs with Ignition, a disk whose files have their SELinux labels, and the
# key of its root user.
set -eu
out=$1 root=$2
[ $$ = 1 ] || exec unshare --mount --pid --fork --kill-child --net --uts --ipc sh "$0" "$@"

mkdir -p "$out"
cp -a "$root" "$out/root"
cd "$out/root/etc"

# cloud-init reads a disc or nothing, and is off unless it finds one.
cat >cloud/cloud.cfg.d/99-lab.cfg <<'END'
datasource_list: [NoCloud, None]
growpart: {mode: "off"}
ssh_deletekeys: false
ssh_genkeytypes: [ed25519]
apt: {preserve_sources_list: true}
locale: false
grub_dpkg: {enabled: false}
END
echo 'LABEL=root / ext4 defaults 0 0' >fstab
echo '127.0.0.1 localhost' >hosts
echo localhost >hostname
: >resolv.conf
rm -f apt/sources.list apt/sources.list.d/* systemd/system/timers.target.wants/*

# In place of DHCP. Any network file that a boot config writes comes first.
printf '[Match]\nName=eth0\n[Network]\nAddress=192.168.122.11/24\nGateway=192.168.122.1\n' >systemd/network/99-lab.network

# systemd applies Ignition's presets on a first boot only. Debian has no catch-all
# preset, so that boot would enable every unit.
echo uninitialized >machine-id
mkdir -p systemd/system-preset
echo 'disable *' >systemd/system-preset/50-lab.preset

cd ..
rm -f etc/ssh/ssh_host_* .autorelabel
ssh-keygen -q -t ed25519 -N '' -C '' -f etc/ssh/ssh_host_ed25519_key
ssh-keygen -q -t ed25519 -N '' -C '' -f "$out/key"
echo "vm $(cat etc/ssh/ssh_host_ed25519_key.pub)" >"$out/known_hosts"
install -D -m 600 "$out/key.pub" root/.ssh/authorized_keys

kernel=$(ls usr/lib/modules)
mount -t proc proc proc
chroot . systemctl --quiet enable systemd-networkd
# Debian's policy fails the first of these. The others only take time.
chroot . systemctl --quiet mask systemd-network-generator systemd-firstboot sshd-keygen ldconfig systemd-journal-catalog-update \
	e2scrub_reap getty@tty1 serial-getty@ttyS0 selinux-autorelabel-mark modprobe@
mkdir -p etc/systemd/system-generators
ln -s /dev/null etc/systemd/system-generators/systemd-ssh-generator
printf 'blacklist %s\n' cfg80211 i2c_i801 iTCO_wdt joydev lpc_ich pcspkr psmouse >etc/modprobe.d/lab.conf
# To unpack an initramfs takes an emulated processor long, so it is small and not compressed.
chroot . dracut --quiet --no-hostonly --no-compress --nostrip --add ignition \
	--drivers 'virtio_pci virtio_blk qemu_fw_cfg ext4 vfat' /initramfs "$kernel"
umount proc
mv initramfs "$out/initramfs"
cp "boot/vmlinuz-$kernel" "$out/kernel"

chroot . setfiles -m -F /etc/selinux/default/contexts/files/file_contexts /
mke2fs -q -t ext4 -L root -d . "$out/disk" 4G
cd ..
rm -rf --one-file-system root
