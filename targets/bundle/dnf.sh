#!/bin/sh
# Stands for dnf and yum while install.sh runs, which copies it to FOLDER/bin. It gives
# the real program the bundle as its only source, and lets no installation downgrade a package.

folder=$(CDPATH='' cd -P -- "${0%/*}/.." && pwd -P) || exit
real=$(readlink "$folder/real/${0##*/}") || exit
case " $* " in *' config-manager '*) exec "$real" "$@" ;; esac

installs='' rehearses='' may_downgrade='' is_value=''
for argument; do
	shift
	[ -z "$is_value" ] || { is_value='' && continue; }
	case $argument in
	--enablerepo | --disablerepo | --repo | --repoid) is_value=1 && continue ;;
	--enablerepo=* | --disablerepo=* | --repo=* | --repoid=* | --cacheonly | -C) continue ;;
	--setopt=allow_downgrade=1) may_downgrade=1 && continue ;;
	--assumeno) rehearses=1 ;;
	install | localinstall | reinstall | upgrade | update) installs=1 ;;
	esac
	set -- "$@" "$argument"
done
# The packages need no signature, as SHA256SUMS has covered them.
set -- --repofrompath="rolec-bundle,$folder/repository" --repo=rolec-bundle --setopt=cachedir="$folder/cache" \
	--setopt=rolec-bundle.gpgcheck=0 --setopt=rolec-bundle.repo_gpgcheck=0 --setopt=rolec-bundle.skip_if_unavailable=0 "$@"
[ "$installs" ] && [ -z "$may_downgrade" ] || exec "$real" "$@"

rehearse() {
	for argument; do
		shift
		case $argument in -y | --assumeyes | --assumeno | -q | --quiet | -qy | -yq) ;; *) set -- "$@" "$argument" ;; esac
	done
	LC_ALL=C "$real" --assumeno "$@" 2>&1 </dev/null
}

report=$(rehearse "$@")
status=$?
older=$(printf '%s\n' "$report" | awk '/^[^ ]/ { listed = /^Downgrading/ } listed && /^ [^ ]/ { printf " %s", $1 }')
# A rehearsal that only finds the named package to be newer tells apply.sh that there is nothing to do.
if [ "$older" ] && { [ -z "$rehearses" ] || printf '%s\n' "$report" | grep -qE '^(Installing|Upgrading):'; }; then
	echo "Error: this would downgrade$older, of which the bundle has older versions than the host" >&2
	exit 1
fi
[ "$rehearses" ] || exec "$real" "$@"
printf '%s\n' "$report"
exit "$status"
