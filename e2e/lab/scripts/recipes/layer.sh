#!/bin/sh
# layer.sh OUT IMAGE ROOT PROGRAM... packs BusyBox and the programs as a container
# image's only layer, in OUT/layer.tar. Their libraries come from the hosts' IMAGE
# and from the packages unpacked in ROOT.
set -eu
out=$1 image=$2 root=$3
shift 3
loader=$(find "$image"/usr/lib/*-linux-gnu -name 'ld-linux*' -type f)
libraries=$(dirname "${loader#"$image"}")
load() { "$loader" --inhibit-cache --library-path "$root$libraries:$image$libraries" "$@"; }

mkdir -p "$out/fs"
cd "$out/fs"
mkdir -p usr/bin usr/lib usr/local etc
mkdir -m 1777 tmp
ln -s usr/bin bin
ln -s ../bin usr/local/bin
ln -s usr/lib lib
ln -s usr/lib lib64
cp "$loader" usr/lib
for program in "$image/usr/bin/busybox" "$@"; do
	cp "$program" usr/bin
	load --list "$program" 2>/dev/null | awk '$2 == "=>" { print $3 }' | xargs -r cp -t usr/lib
	[ "${program##*/}" = xtables-nft-multi ] || continue
	for name in iptables iptables-save iptables-restore ip6tables ip6tables-save ip6tables-restore; do
		ln -s xtables-nft-multi usr/bin/$name
	done
	mkdir ".$libraries"
	cp -a "$root$libraries/xtables" ".$libraries"
	cp "$image$libraries/libm.so.6" usr/lib
done
for applet in $(load usr/bin/busybox --list); do
	[ -e "usr/bin/$applet" ] || ln -s busybox "usr/bin/$applet"
done
tar -cf ../layer.tar .
rm -rf "$out/fs"
