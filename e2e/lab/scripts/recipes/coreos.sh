#!/bin/sh
# coreos.sh OUT flatcar|fcos IMAGE DEBS turns a copy of Debian's IMAGE, and the
# packages in DEBS, into a root filesystem that is laid out as that system's is.
# The facts are from flatcar/scripts, flatcar/baselayout and
# coreos/fedora-coreos-config. host.sh does the mounts.
set -eu
out=$1 system=$2 image=$3 debs=$4

cp -a "$image" "$out"
cd "$out"

# Programs: those of Debian's packages that stand for one in the system's own list.
packages='acl bash bsdutils bzip2 coreutils curl dbus-bin dbus-daemon diffutils findutils gawk gpg grep gzip hostname
	iproute2 iptables jq kmod libc-bin libpam-modules-bin mount nftables openssh-client openssh-server openssl passwd procps
	sed socat sudo systemd systemd-sysv tar util-linux xz-utils zstd'
case $system in
flatcar) packages="$packages conntrack unzip wget" ;;
fcos) packages="$packages network-manager" ;;
esac
for deb in "$debs"/*.deb; do
	name=$(dpkg-deb --field "$deb" Package)
	[ "$system $name" != 'flatcar network-manager' ] || continue
	dpkg-deb --fsys-tarfile "$deb" | tar -xv --keep-directory-symlink >"var/lib/dpkg/info/$name.list"
done
for name in $packages; do
	sed -En 's,^\.?(/usr)?/(s?bin/.+),usr/\2,p' "var/lib/dpkg/info/$name.list"
done >kept
find usr/bin usr/sbin ! -type d | grep -vxFf kept | xargs -d '\n' rm
rm kept
ln -sf bash usr/bin/sh
ln -sf gawk usr/bin/awk
for name in iptables iptables-save iptables-restore ip6tables ip6tables-save ip6tables-restore; do
	ln -sf xtables-nft-multi usr/sbin/$name
done
# What belongs to the programs that went.
find etc usr/lib usr/share var/cache var/lib -maxdepth 1 \
	\( -name apt -o -name 'cloud*' -o -name 'cron*' -o -name debconf -o -name dpkg -o -name 'perl*' -o -name 'python*' \) -exec rm -r {} +
find etc/systemd usr/lib/systemd usr/lib/tmpfiles.d \( -name 'apt-*' -o -name 'cloud-*' -o -name 'cron*' -o -name 'dpkg-*' \) -prune -exec rm -r {} +
rm -rf etc/debian_version etc/init.d etc/rc?.d usr/lib/sysusers.d usr/lib/tmpfiles.d/debian.conf
mkdir -p usr/lib/lab

# Accounts. Most are in /usr, where getent finds them and the shadow tools do not.
# Debian has no nss-altfiles, and libnss-cache does the same.
users() {
	for user; do
		IFS=: read -r name uid gid home <<-END
			$user
		END
		echo "$name:x:$uid:$gid:$name:$home:$nologin"
	done
}
groups() { printf '%s\n' "$@" | sed -E 's/^([^:]*):([^:]*):?/\1:x:\2:/'; }
case $system in
flatcar)
	stock=usr/share/baselayout nologin=/sbin/nologin core=500 homes=home
	mkdir $stock
	users bin:1:1:/bin daemon:2:2:/sbin adm:3:4:/var/adm lp:4:7:/var/spool/lpd operator:11:0:/root man:13:15:/usr/share/man \
		messagebus:201:201:/dev/null syslog:202:202:/dev/null ntp:203:203:/dev/null sshd:204:204:/var/empty \
		tcpdump:215:215:/dev/null etcd:232:232:/dev/null docker:233:233:/dev/null polkitd:235:235:/var/lib/polkit-1 \
		systemd-network:244:244:/dev/null systemd-resolve:245:245:/dev/null nobody:65534:65534:/var/empty >$stock/passwd
	groups bin:1 daemon:2 sys:3 adm:4 tty:5 disk:6 lp:7 kmem:9 floppy:11 man:15 audio:18 cdrom:19 tape:26 video:27 input:28 \
		render:30 kvm:78 users:100 messagebus:201 syslog:202 ntp:203 sshd:204 tcpdump:215 etcd:232 polkitd:235 \
		systemd-network:244 systemd-resolve:245 dialout:249 utmp:406 nogroup:65533 nobody:65534 >$stock/group
	groups root:0 wheel:10:root,core sudo:150 docker:233:core systemd-journal:248:core core:500 >etc/group
	;;
fcos)
	stock=usr/lib nologin=/usr/sbin/nologin core=1000 homes=var/home
	# Debian's D-Bus runs as messagebus.
	users bin:1:1:/bin daemon:2:2:/sbin adm:3:4:/var/adm lp:4:7:/var/spool/lpd mail:8:12:/var/spool/mail operator:11:0:/root \
		ftp:14:50:/var/ftp rpc:32:32:/var/lib/rpcbind tcpdump:72:72:/ sshd:74:74:/var/empty/sshd messagebus:81:81:/ nobody:99:99:/ \
		ceph:167:167:/var/lib/ceph systemd-resolve:990:989:/ systemd-network:991:990:/ chrony:994:992:/var/lib/chrony \
		sssd:995:993:/ kube:996:994:/ dockerroot:997:986:/var/lib/docker etcd:998:997:/var/lib/etcd polkitd:999:998:/ >$stock/passwd
	groups bin:1 daemon:2 sys:3 tty:5 disk:6 lp:7 kmem:9 cdrom:11 mail:12 man:15 dialout:18 floppy:19 utmp:22 rpc:32 tape:33 \
		video:39 ftp:50 audio:63 tcpdump:72 sshd:74 messagebus:81 nobody:99 users:100 input:104 ceph:167 dockerroot:986 \
		systemd-resolve:989 systemd-network:990 chrony:992 sssd:993 kube:994 etcd:997 polkitd:998 >$stock/group
	groups root:0 adm:4:core wheel:10:core sudo:16:core systemd-journal:190:core docker:980 core:1000 >etc/group
	;;
esac
printf '%s\n' root:x:0:0:root:/root:/bin/bash "core:x:$core:$core:Admin:/$homes/core:/bin/bash" >etc/passwd
printf '%s:*:19000::::::\n' root core >etc/shadow
awk -F: '{ print $1 ":*::" $4 }' etc/group >etc/gshadow
chgrp 0 etc/shadow etc/gshadow
rm -f etc/passwd- etc/group- etc/shadow- etc/gshadow-
ln -s "../$stock/passwd" etc/passwd.cache
ln -s "../$stock/group" etc/group.cache
sed -Ei 's/^(passwd|group):.*/\1: files cache/' etc/nsswitch.conf
install -d -m 700 -o "$core" -g "$core" home/core
echo 'core ALL=(ALL) NOPASSWD: ALL' >etc/sudoers.d/core
chmod 440 etc/sudoers.d/core

# unit NAME UNIT-SETTINGS SERVICE-SETTINGS writes a stand-in for a service.
unit() {
	printf '[Unit]\n%b\n[Service]\n%b\n[Install]\nWantedBy=multi-user.target\n' "$2" "$3" >"usr/lib/systemd/system/$1"
}
# want FOLDER NAME has each boot start a unit.
want() { ln -s "/usr/lib/systemd/system/$2" "$1/systemd/system/multi-user.target.wants/$2"; }
idle='ExecStart=/usr/bin/sleep infinity'

case $system in
flatcar)
	printf '%s\n' 'NAME="Flatcar Container Linux"' ID=flatcar ID_LIKE=coreos VERSION_ID=4593.2.0 >usr/lib/os-release
	# Its util-linux is built without setpriv, which host.sh needs.
	mv usr/bin/setpriv usr/lib/lab
	mkdir -p oem opt/bin etc/flatcar
	ln -s ../../oem usr/share/oem
	ln -s /var/tmp usr/tmp
	ln -s flatcar etc/coreos
	for name in issue nsswitch.conf profile shells; do
		mv etc/$name "$stock"
		ln -s "../$stock/$name" etc/$name
	done
	sed -Ei 's,(secure_path="[^"]*),\1:/opt/bin,' etc/sudoers
	echo 'd /var/lib/etcd 0700 etcd etcd' >usr/lib/tmpfiles.d/etcd.conf
	printf '%s\n' '#!/bin/sh' 'echo "this is the etcdctl of the system" >&2' 'exit 1' >usr/bin/etcdctl
	chmod 755 usr/bin/etcdctl

	unit locksmithd.service '' "$idle"
	want usr/lib locksmithd.service
	# Docker finds containerd by a link that containerd's unit makes.
	link=/run/docker/libcontainerd/docker-containerd.sock
	unit containerd.service '' "$idle"
	want usr/lib containerd.service
	unit docker.service 'Requires=containerd.service\nAfter=containerd.service' "Type=oneshot\nExecStart=/usr/bin/test -S $link"
	echo /usr >usr/lib/lab/read-only
	;;
fcos)
	printf '%s\n' 'NAME="Fedora Linux"' ID=fedora VARIANT_ID=coreos VERSION_ID=41 >usr/lib/os-release
	rm -rf var/local var/opt media
	for move in home:home mnt:mnt opt:opt root:roothome srv:srv usr/local:usrlocal; do
		mv "${move%:*}" "var/${move#*:}"
		ln -sr "var/${move#*:}" "${move%:*}"
	done
	ln -s run/media media
	ln -s ../var/tmp usr/tmp
	sed -Ei 's,^#? ?HOME=.*,HOME=/var/home,' etc/default/useradd

	unit zincati.service After=multi-user.target "$idle"
	want etc zincati.service
	# The lab has no DHCP server to wait for.
	printf '%s\n' '[main]' plugins=keyfile 'no-auto-default=*' rc-manager=unmanaged >etc/NetworkManager/NetworkManager.conf
	want etc NetworkManager.service
	mkdir -p etc/systemd/system/network-online.target.wants
	ln -s /usr/lib/systemd/system/NetworkManager-wait-online.service etc/systemd/system/network-online.target.wants
	echo / >usr/lib/lab/read-only
	;;
esac
ldconfig -r .
