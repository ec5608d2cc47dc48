#!/bin/sh
# publish.sh apt|dnf runs in a host, and packs a signed repository in /tmp/repo.tar.
set -eu
mkdir -p /tmp/repo/pool /tmp/repo/rpm
cd /tmp/repo

# key NAME
key() {
	gpg --batch --quiet --passphrase '' --quick-generate-key "$1 <$1@lab.example>" rsa2048 sign never
	gpg --export --armor "$1@" >"$1.asc"
	gpg --export "$1@" >"$1.gpg"
	gpg --with-colons --list-keys "$1@" | awk -F: '$1 == "fpr" { printf "%s", $10 }' >"$1.id"
}

# deb SUITE NAME VERSION [FIELD...]
# Installing it leaves a note of whether services were allowed to start.
deb() {
	index=dists/$1/main/binary-$(dpkg --print-architecture)/Packages name=$2 version=$3 tree=$(mktemp -d)
	shift 3
	chmod 755 "$tree"
	mkdir -p "$tree/DEBIAN" "$tree/etc" "$tree/usr/share" "${index%/*}"
	printf '%s\n' "Package: $name" "Version: $version" 'Architecture: all' 'Maintainer: Lab <lab@lab.example>' \
		'Description: a sample' "$@" >"$tree/DEBIAN/control"
	echo "$version" | tee "$tree/etc/$name.conf" >"$tree/usr/share/$name"
	echo "/etc/$name.conf" >"$tree/DEBIAN/conffiles"
	printf '#!/bin/sh\n/usr/sbin/policy-rc.d 2>/dev/null\necho $? >/srv/%s.policy\n' "$name" >"$tree/DEBIAN/postinst"
	chmod 755 "$tree/DEBIAN/postinst"
	file=pool/${name}_$version.deb
	dpkg-deb --build -Zgzip "$tree" "$file" >/dev/null
	cat "$tree/DEBIAN/control" - >>"$index" <<-END
		Filename: $file
		Size: $(stat -c %s "$file")
		SHA256: $(sha256sum <"$file" | cut -c-64)

	END
}

# release SUITE
release() (
	cd "dists/$1"
	index=$(echo main/*/Packages)
	gpg --batch --local-user lab@ --clearsign >InRelease <<-END
		Suite: $1
		Date: $(date -Ru -d yesterday)
		Architectures: $(dpkg --print-architecture)
		Components: main
		SHA256:
		 $(sha256sum <"$index" | cut -c-64) $(stat -c %s "$index") $index
	END
)

# rpm_package NAME VERSION [TAG...]
rpm_package() {
	name=$1 version=$2
	shift 2
	printf '%s\n' "Name: $name" "Version: $version" 'Release: 1' 'Summary: a sample' 'License: MIT' 'BuildArch: noarch' "$@" \
		'%description' '%files' >/tmp/sample.spec
	rpmbuild --quiet -bb --define '_rpmdir /tmp/repo/rpm' /tmp/sample.spec
}

twice='lab-pinned lab-fresh lab-held lab-old'
once='lab-lib lab-extra lab-quiet lab-plugin-a lab-plugin-b'

for_apt() {
	for name in $twice $once; do deb base "$name" 1.0; done
	for name in $twice; do deb base "$name" 2.0; done
	deb base lab-app 1.0 'Depends: lab-lib' 'Recommends: lab-extra' 'Provides: lab-virtual'
	deb more lab-more 1.0
	deb unlisted lab-loose 1.0 'Depends: lab-more' 'Recommends: lab-extra'
	release base
	release more
}

for_dnf() {
	for name in $twice $once; do rpm_package "$name" 1.0; done
	for name in $twice; do rpm_package "$name" 2.0; done
	rpm_package lab-app 1.0 'Requires: lab-lib' 'Recommends: lab-extra' 'Provides: lab-virtual'
	rpmsign --define "__gpg /usr/bin/gpg" --addsign --define "_gpg_name lab@" rpm/noarch/*.rpm >/dev/null
	echo '<comps><group><id>lab-set</id><name>Lab Set</name><packagelist>
		<packagereq type="mandatory">lab-extra</packagereq></packagelist></group></comps>' >/tmp/comps.xml
	createrepo_c --quiet --groupfile /tmp/comps.xml rpm
}

key lab
key spare
"for_$1"
gpgconf --kill all
tar -cf ../repo.tar .
