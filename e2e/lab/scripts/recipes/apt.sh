#!/bin/sh
# apt.sh OUT DEBS makes the packages that debs.sh fetched an apt repository in
# OUT/repository, and unpacks them in OUT/root.
set -eu
mkdir -p "$1/repository"
cd "$1/repository"
cp "$2"/archives/*.deb .
for deb in *.deb; do
	# apt writes a version's colon as %3a, which a URL would undo.
	name=${deb%%_*}.deb
	mv "$deb" "$name"
	dpkg-deb --extract "$name" ../root
	dpkg-deb --field "$name"
	printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$name" "$(stat -c %s "$name")" "$(sha256sum <"$name" | cut -c-64)"
done >Packages
