#!/bin/sh
# dist.sh PLATFORMS BUILD... replaces dist/ with an archive for each OS/ARCH, a
# .deb for each that is Linux, and their checksums. BUILD is the go build command.
# "make dist" runs it once bin/rolec is built, which gives the version and the
# completions. With the same tools, one commit always gives the same bytes.
set -eu
platforms=$1
shift
umask 022

fail() {
	echo "make dist: $1" >&2
	exit 1
}

tar --version | grep -q GNU || fail "it needs GNU tar"
case $platforms in *linux/*) command -v dpkg-deb >/dev/null || fail "it needs dpkg-deb for the Linux packages" ;; esac

version=$(bin/rolec version)
version=${version#rolec }
echo "$version" | grep -Eqx 'v?[0-9]+\.[0-9]+\.[0-9]+([-+][-+.0-9A-Za-z]+)?' ||
	fail "$version is no version to release: use a git clone, or give one as in VERSION=v1.2.3"
version=${version#v}

# With no history, files are dated 2000-01-01.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --no-show-signature --format=%ct 2>/dev/null || echo 946684800)}
export SOURCE_DATE_EPOCH LC_ALL=C GOAMD64=v1 GOARM64=v8.0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
mkdir "$work/dist"

# put FILE PLACE copies a text, whatever mode the checkout gave it.
put() { install -D -m 644 "$1" "$2"; }

# manual FOLDER writes the README and the pages that it links to.
manual() {
	for page in README.md CHANGELOG.md LICENSE docs/*.* docs/*/*.md roles/*/README.md; do
		case $page in *.go) continue ;; esac
		put "$page" "$1/$page"
	done
}

# stamp FOLDER hides when its files were made.
stamp() { find "$1" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +; }

# archive NAME packs the program in $work/NAME with all that goes beside it.
archive() {
	manual "$work/$1"
	mkdir "$work/$1/completions"
	bin/rolec completion bash >"$work/$1/completions/rolec.bash"
	bin/rolec completion zsh >"$work/$1/completions/_rolec"
	bin/rolec completion fish >"$work/$1/completions/rolec.fish"
	stamp "$work/$1"
	tar -C "$work" --format=ustar --sort=name --owner=0 --group=0 --numeric-owner -cf "$work/dist/$1.tar" "$1"
	gzip -n "$work/dist/$1.tar"
}

# package NAME ARCH makes the .deb of that archive.
package() {
	from=$work/$1 root=$work/deb-$2
	install -D -m 755 "$from/rolec" "$root/usr/bin/rolec"
	put "$from/completions/rolec.bash" "$root/usr/share/bash-completion/completions/rolec"
	put "$from/completions/_rolec" "$root/usr/share/zsh/vendor-completions/_rolec"
	put "$from/completions/rolec.fish" "$root/usr/share/fish/vendor_completions.d/rolec.fish"
	manual "$root/usr/share/doc/rolec"
	# Slim images keep this file when they drop the rest of the folder.
	{
		printf 'Copyright The rolec authors. Licensed under the Apache License 2.0,\n'
		printf 'which is in /usr/share/common-licenses/Apache-2.0.\n\n'
		cat "$from/THIRD-PARTY-NOTICES"
	} >"$root/usr/share/doc/rolec/copyright"

	mkdir "$root/DEBIAN"
	(cd "$root" && find usr -type f | sort | xargs md5sum) >"$root/DEBIAN/md5sums"
	{
		cat packaging/control
		# For dpkg, it is a ~ that puts a pre-release before its release.
		echo "Version: $version" | tr - '~'
		echo "Architecture: $2"
		# du would depend on the file system.
		echo "Installed-Size: $(($(find "$root/usr" -type f -exec cat {} + | wc -c) / 1024))"
	} >"$root/DEBIAN/control"
	stamp "$root"
	dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$work/dist/rolec_${version}_$2.deb" >/dev/null
}

for platform in $platforms; do
	export GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name=rolec_${version}_${GOOS}_$GOARCH
	echo "building $name"
	"$@" -o "$work/$name/rolec" ./cmd/rolec
	sh packaging/notices.sh >"$work/$name/THIRD-PARTY-NOTICES"
	archive "$name"
	[ "$GOOS" != linux ] || package "$name" "$GOARCH"
done

(cd "$work/dist" && sha256sum rolec_* >SHA256SUMS)
rm -rf dist
mv "$work/dist" dist
cat dist/SHA256SUMS
