#!/bin/sh
# notices.sh prints the licences of all that is linked into rolec for $GOOS and
# $GOARCH, from Go's own folder and its module cache.
set -eu
export LC_ALL=C CGO_ENABLED=0

# licences FOLDER lists the legal texts that lie directly in a folder.
licences() {
	find "$1/" -maxdepth 1 -type f ! -name '*.go' \
		\( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname patents \) | sort
}

# section TITLE ROOT FOLDERS prints the legal texts of a module, and of those of
# its folders, one to a line, that have their own.
section() {
	[ -n "$(licences "$2")" ] || { echo "notices.sh: $1 has no licence in $2" >&2; exit 1; }
	printf '%s\n' "$2" "$3" | while read -r folder; do
		while [ "${#folder}" -ge "${#2}" ]; do
			licences "$folder"
			folder=${folder%/*}
		done
	done | sort -u | while read -r file; do
		printf '\n======== %s: %s\n\n' "$1" "${file#"$2"/}"
		cat "$file"
	done
}

# dependencies TEMPLATE prints a line for each package from another module.
dependencies() {
	"$GO" list -deps -f "{{if and .Module (not .Module.Main)}}$1{{end}}" ./cmd/rolec
}

modules=$(dependencies '{{.Module.Path}}@{{.Module.Version}} {{.Module.Dir}}')
folders=$(dependencies '{{.Dir}}')

echo "rolec includes the following software, under the terms given here."
section "$("$GO" env GOVERSION)" "$("$GO" env GOROOT)" ""
echo "$modules" | sort -u | while read -r module root; do
	section "$module" "$root" "$(echo "$folders" | grep -F "$root")"
done
