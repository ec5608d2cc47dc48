#!/bin/sh
# publish.sh first|later runs in a host. It makes signed repositories in /srv/www, and other packages in /srv/loose.
set -eu
rocky=/srv/www/rocky arch=$(uname -m)
base=$rocky/BaseOS/$arch/os streams=$rocky/AppStream/$arch/os

# package FOLDER KEY NAME VERSION [TAG...]
# It has one file, /opt/t/NAME.
package() {
	folder=$1 signer=$2 name=$3 version=$4
	shift 4
	printf '%s\n' "Name: $name" "Version: $version" 'Release: 1' 'Summary: a sample' 'License: MIT' 'BuildArch: noarch' "$@" '%description' \
		'%install' "mkdir -p %{buildroot}/opt/t; echo $version >%{buildroot}/opt/t/$name" '%files' "/opt/t/$name" >/tmp/sample.spec
	rpmbuild --quiet -bb --define "_rpmdir $folder" --define '__os_install_post %nil' --define '__check_files %nil' /tmp/sample.spec
	[ "$signer" = - ] || echo "$folder/noarch/$name-$version-1.noarch.rpm" >>"/tmp/unsigned-$signer"
}

sign_packages() {
	for signer in rocky vendor; do
		[ -f /tmp/unsigned-$signer ] || continue
		xargs rpmsign --define '__gpg /usr/bin/gpg' --define "_gpg_name $signer@" --addsign </tmp/unsigned-$signer >/dev/null
		rm /tmp/unsigned-$signer
	done
}

# index FOLDER KEY [OPTION...]
index() {
	folder=$1 signer=$2
	shift 2
	mkdir -p "$folder"
	createrepo_c --quiet "$@" "$folder"
	[ "$signer" = - ] || gpg --batch --yes --local-user "$signer@" --armor --detach-sign "$folder/repodata/repomd.xml"
}

# stream NAME VERSION
stream() {
	package "$streams" rocky "$1" "$2" "ModularityLabel: $1:$2:1:c0ffee"
	cat >>"$streams/modules.yaml" <<-END
		---
		document: modulemd
		version: 2
		data: {name: $1, stream: "$2", version: 1, context: c0ffee, arch: $arch, summary: A stream, description: A stream, license: {module: [MIT]},
		  dependencies: [{requires: {platform: [el9]}}], artifacts: {rpms: ["$1-0:$2-1.noarch"]}}
	END
}

first() {
	mkdir -p /srv/www
	for name in rocky vendor; do
		gpg --batch --quiet --passphrase '' --quick-generate-key "$name <$name@lab.example>" rsa2048 sign never
		gpg --export --armor "$name@" >"/srv/www/$name.asc"
	done
	package "$base" rocky t-web 2 'Epoch: 1' 'Requires: t-lib >= 1.5, t-mta, t-core = 2, /opt/t/t-data, (t-policy if t-selinux)' 'Recommends: t-docs'
	package "$base" rocky t-lib 2 'Requires: t-base'
	package "$base" rocky t-mailer 2 'Provides: t-mta'
	package "$base" rocky t-lean 2 'Recommends: t-unused'
	package "$base" rocky t-plugin 2 'Requires: t-core = 2'
	for name in t-base t-core t-data t-docs t-policy t-unused t-tool t-helper t-declared; do package "$base" rocky $name 2; done
	package "$base" rocky t-tool 2.5
	package "$streams" rocky t-node 2
	stream t-node 20
	stream t-db 15
	printf '%s\n' --- 'document: modulemd-defaults' 'version: 1' 'data: {module: t-db, stream: "15"}' >>"$streams/modules.yaml"
	package "$rocky/CRB/$arch/os" rocky t-devel 2
	package /srv/www/pool vendor t-agent 2 'Requires: t-lib'
	package /srv/www/listed vendor t-listed 2
	package /srv/www/files vendor t-by-url 2 'Requires: t-helper'
	package /srv/www/files - t-own 2 'Requires: t-helper, t-base'
	package /srv/loose - t-plugin 1 'Requires: t-core = 1'
	for name in t-core-1 t-core-3 t-lib-3 t-tool-3 t-selinux-1; do package /srv/loose - ${name%-*} ${name##*-}; done
	printf '%s\n' 'Name: t-native' 'Version: 2' 'Release: 1' 'Summary: a sample' 'License: MIT' '%description' '%files' >/tmp/sample.spec
	for target in x86_64 aarch64; do
		rpmbuild --quiet -bb --target $target --define '_rpmdir /srv/www/listed' /tmp/sample.spec
		echo /srv/www/listed/$target/*.rpm >>/tmp/unsigned-vendor
	done
	sign_packages
	index "$base" rocky
	for name in AppStream CRB extras; do index "$rocky/$name/$arch/os" -; done
	index /srv/www/listed -
	# As Amazon's, the vendor's repository has a list of mirrors, and its packages outside its own folder.
	mkdir -p /srv/www/vendor/9
	index /srv/www/pool vendor --checksum sha512 --location-prefix ../../pool
	mv /srv/www/pool/repodata /srv/www/vendor/9
	printf 'http://127.0.0.1:8000/%s\n' gone vendor/9/ >/srv/www/mirrors
	# shellcheck disable=SC2016
	printf '%s\n' '[listed]' 'baseurl=http://127.0.0.1:8000/listed?v=$releasever' 'gpgkey=http://127.0.0.1:8000/vendor.asc' >/srv/www/listed.repo
}

# The old files stay, but the index forgets t-lib 2.
later() {
	package "$base" rocky t-lib 4 'Requires: t-base'
	package "$base" rocky t-docs 4
	sign_packages
	index "$base" rocky --excludes '*/t-lib-2-*'
}

"$1"
gpgconf --kill all
