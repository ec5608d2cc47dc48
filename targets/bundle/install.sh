#!/bin/sh
# Configures this machine from the bundle that this file is in. Made by rolec.
# It only reads the bundle, and runs nothing in it but through sh.
# shellcheck disable=SC2154,SC3043

usage='usage: install.sh [HOST] [flags of apply.sh, such as --check and --diff]

HOST is one of the folders in hosts/, and the hostname by default.
  ROLEC_SECRETS=FILE        the secrets, if the bundle was made without them
  ROLEC_SIGNERS=FILE        who may sign the bundle, in place of /etc/rolec/allowed_signers
  ROLEC_SKIP_DISK_CHECK=1   go on, however little room there seems to be'

TAB=$(printf '\t') NL='
'

main() {
	case ${1-} in -h | --help) echo "$usage" && exit ;; esac
	set -f
	ROLEC_BUNDLE=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P) || exit
	export ROLEC_BUNDLE
	verify_bundle
	case ${1:--} in -*) choose_host ;; *) choose_host "$1" && shift ;; esac
	case " $* " in *' --status '* | *' --help '* | *' -h '*) ;; *) check_host ;; esac
	# After a reboot, apply.sh comes back through this script, and through no other in its place.
	ROLEC_BUNDLE_INSTALLER=$(sha256sum <"$ROLEC_BUNDLE/install.sh")
	export ROLEC_BUNDLE_INSTALLER ROLEC_BUNDLE_HOST="${host_folder##*/}"
	[ "$apt_folder$dnf_folder" ] || exec sh "$host_folder/apply.sh" "$@"
	# The status is that of apply.sh, also when a reboot ends both.
	trap : HUP INT TERM
	sh "$host_folder/apply.sh" "$@"
}

#include signature.sh

# complain MESSAGE
# Notes a reason to refuse, so that one trip shows them all.
complain() {
	case "${NL}error: $complaints$NL" in *"${NL}error: $1$NL"*) return ;; esac
	complaints="${complaints:+$complaints${NL}error: }$1"
}

has_program() {
	PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null
}

verify_bundle() {
	local program report count=
	for program in sha256sum grep awk sed cmp df find mktemp uname; do
		has_program "$program" || complain "install the program $program first"
	done
	[ -z "$complaints" ] || refuse "$complaints"
	choose_signers "$ROLEC_BUNDLE"
	[ -z "$signers" ] || check_signature "$ROLEC_BUNDLE"
	report=$(cd "$ROLEC_BUNDLE" && LC_ALL=C sha256sum -c SHA256SUMS 2>&1) ||
		refuse "the bundle is damaged, ${signers:+was changed after it was signed, }or cannot be read: copy it again$NL$(printf '%s\n' "$report" | grep -v ': OK$')"
	{ read -r report && read -r report count; } <"$ROLEC_BUNDLE/FORMAT"
	[ "$(cd "$ROLEC_BUNDLE" && grep -cE '^[0-9a-f]{64}  ' SHA256SUMS)" = "$count" ] || refuse 'the bundle is damaged, as SHA256SUMS is incomplete: copy it again'
	refuse_additions
	if [ "$signers" ]; then
		printf 'the bundle is signed by %s\n' "$signer" >&2
	elif [ -e "$ROLEC_BUNDLE/SHA256SUMS.sig" ]; then
		echo 'warning: the bundle is signed, but the signature was NOT checked, as this host has no signers: put them in /etc/rolec/allowed_signers, or name a file in ROLEC_SIGNERS' >&2
	fi
}

# A signed bundle has nothing that SHA256SUMS does not list. Another may have what an older one
# left, which nothing reads, but no file that apt would take in place of the bundle's index.
refuse_additions() {
	local added=''
	if [ "$signers" ]; then
		# A name of two lines could pass for two that are listed.
		added=$(find_in "$ROLEC_BUNDLE" -name "*$NL*" && find_in "$ROLEC_BUNDLE" ! -type d | awk '
			FILENAME != "-" { listed["./" substr($0, 67)]; next }
			!($0 in listed) && $0 != "./SHA256SUMS" && $0 != "./SHA256SUMS.sig"' "$ROLEC_BUNDLE/SHA256SUMS" -) || refuse "cannot list the files in $ROLEC_BUNDLE"
	elif [ -e "$ROLEC_BUNDLE/packages" ]; then
		added=$(cd "$ROLEC_BUNDLE" && find -L ./packages -name InRelease -o -name Release -o -name 'Packages.*') || refuse "cannot list the files in $ROLEC_BUNDLE"
	fi
	[ -z "$added" ] || refuse "the bundle has files that were added after it was made: unpack it again, into an empty folder$NL$added"
}

# choose_host [NAME]
# Only what SHA256SUMS lists counts, as an older bundle may have been unpacked in the same place.
choose_host() {
	local hosts name="${1-$(uname -n)}"
	hosts=$(sed -n 's|^[0-9a-f]*  hosts/\(.*\)/apply\.sh$|\1|p' "$ROLEC_BUNDLE/SHA256SUMS")
	case $NL$hosts$NL in *"$NL$name$NL"*) ;; *) [ $# = 1 ] || name=${name%%.*} ;; esac
	case $NL$hosts$NL in
	*"$NL$name$NL"*) host_folder=$ROLEC_BUNDLE/hosts/$name ;;
	*) refuse "the bundle has no host $name. Name one of these, as in: sh install.sh HOST$NL$hosts" ;;
	esac
}

# Each line of the file "needs" is a call of one of the functions need_*.
check_host() {
	local kind a b c d e
	state_folder=${ROLEC_STATE_DIR:-/var/lib/rolec}
	while IFS=$TAB read -r kind a b c d e; do
		"need_$kind" "$a" "$b" "$c" "$d" "$e" </dev/null
	done <"$host_folder/needs"
	reserve "$largest_download" "$state_folder"
	[ "${ROLEC_SKIP_DISK_CHECK-}" ] || check_room
	[ -z "$complaints" ] || refuse "$complaints"
}

need_machine() {
	[ "$(uname -sm)" = "Linux $1" ] || refuse "the bundle is for Linux $1, not $(uname -sm): see rolec_arch"
}

need_program() {
	has_program "$1" || complain "install the program $1 first"
}

# need_unpacker PROGRAM CREATES
need_unpacker() {
	[ "$2" = - ] || [ ! -e "$2" ] || return 0
	# Only GNU's tar leaves decompressing to other programs.
	case $1 in tar | unzip) ;; *) tar --version 2>/dev/null | grep -q 'GNU tar' || return 0 ;; esac
	need_program "$1"
}

# need_secrets HOST-LINE REVISION-LINE
# apply.sh would find an unfit file too, but only after it has pruned and written its state.
need_secrets() {
	local sum
	ROLEC_SECRETS=${ROLEC_SECRETS:-$state_folder/secrets}
	case $ROLEC_SECRETS in /*) ;; *) ROLEC_SECRETS=$PWD/$ROLEC_SECRETS ;; esac
	export ROLEC_SECRETS
	if [ ! -r "$ROLEC_SECRETS" ]; then
		complain "the bundle was made without secrets: put ${host_folder##*/}.secrets at $ROLEC_SECRETS, or name it in ROLEC_SECRETS"
		return
	fi
	# A pipe can be read only once, and that is for apply.sh.
	[ ! -p "$ROLEC_SECRETS" ] || return 0
	sum=$(sed '$d' "$ROLEC_SECRETS" | sha256sum)
	if [ "$(sed -n '$p' "$ROLEC_SECRETS")" != "sha256 ${sum%% *}" ]; then
		complain "the secrets file $ROLEC_SECRETS is incomplete or damaged: copy it again"
	elif [ "$(sed -n 2p "$ROLEC_SECRETS")" != "$1" ]; then
		complain "the secrets file $ROLEC_SECRETS is refused: it is for $(sed -n 2p "$ROLEC_SECRETS"), not $1"
	elif [ "$(sed -n 3p "$ROLEC_SECRETS")" != "$2" ]; then
		complain "the secrets file $ROLEC_SECRETS is refused: it is for $(sed -n 3p "$ROLEC_SECRETS"), not $2"
	fi
}

# need_download KIB UNPACKED-KIB UNPACKED-INTO PATH DIGEST
need_download() {
	[ "$4" = - ] || [ ! -f "$4" ] || ! cmp -s "$ROLEC_BUNDLE/artifacts/$5" "$4" || return 0
	reserve "$1" "$4"
	[ "$3" != - ] || set -- "$1" 0 -
	need_archive "$1" "$2" "$3" -
}

# need_stock KIB UNPACKED-KIB DIGEST
# The state folder keeps the download and what it holds, of which a copy is then installed.
need_stock() {
	[ -z "$(find "$state_folder/stock" -mindepth 3 -maxdepth 3 -type f -exec cmp -s "$ROLEC_BUNDLE/artifacts/$3" {} ';' -print 2>/dev/null)" ] || return 0
	reserve "$(($1 + $2))" "$state_folder"
}

# need_archive KIB UNPACKED-KIB INTO CREATES
need_archive() {
	[ "$4" = - ] || [ ! -e "$4" ] || return 0
	[ "$1" -le "$largest_download" ] || largest_download=$1
	reserve "$2" "$3"
}

# need_containerd SOCKET ROOT CTR
# Notes the one that takes the kubelet's images.
need_containerd() {
	kubelet_socket=$1 kubelet_root=$2 kubelet_ctr=$3
}

# need_image KIB NAMESPACE NAME DIGEST
need_image() {
	if [ "$2" = k8s.io ] && [ "$kubelet_socket" ]; then
		CONTAINERD_ADDRESS=$kubelet_socket ROLEC_CTR=$kubelet_ctr sh "$ROLEC_BUNDLE/images.sh" has "$2" "$3" "$4" >/dev/null 2>&1 || reserve "$1" "$kubelet_root"
		return
	fi
	sh "$ROLEC_BUNDLE/images.sh" has "$2" "$3" "$4" >/dev/null 2>&1 || reserve "$1" /var/lib/containerd
}

# need_installed PACKAGE
need_installed() {
	is_installed "$1" || complain "the package $1 is in rolec_preinstalled_packages, but is not installed"
}

is_installed() {
	if [ -s /var/lib/dpkg/status ]; then
		# shellcheck disable=SC2016
		dpkg-query -Wf '${db:Status-Status}, ${Package}, ${Provides},\n' | grep '^installed' | grep -qF -e ", $1," -e ", $1 ("
	else
		rpm -q --whatprovides "$1" >/dev/null 2>&1
	fi
}

# installed_version NAME
installed_version() {
	# shellcheck disable=SC2016
	dpkg-query -Wf '${db:Status-Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | sed 1q
}

# has_version NAME[=PATTERN|>=VERSION]
has_version() {
	# shellcheck disable=SC2254
	case $1 in
	*'>='*) dpkg --compare-versions "$(installed_version "${1%%>*}")" ge "${1#*=}" ;;
	*=*) case $(installed_version "${1%%=*}") in ${1#*=}) ;; *) false ;; esac ;;
	esac
}

tidy_at_exit() {
	trap tidy EXIT
	trap 'exit 1' HUP INT TERM
}

tidy() {
	[ "$(readlink /run/rolec-bundle)" != "$dnf_folder/bin" ] || rm -f /run/rolec-bundle
	rm -rf "$apt_folder" "$dnf_folder"
}

#include install_apt.sh

#include install_dnf.sh

# reserve KIB PATH
# Notes the room that is needed on the file system which a path will be on.
reserve() {
	local place="$2"
	[ "$1" != 0 ] || return 0
	case $place in /*) ;; -) place=/ ;; *) place=$PWD/$place ;; esac
	while [ ! -d "$place/" ]; do place=${place%/*}; done
	reservations="$reservations$1 $(df -Pk "$place/" | sed 1d)$NL"
}

check_room() {
	local report
	report=$(printf %s "$reservations" | awk '
		match($0, / [0-9]+ +[0-9]+% +\//) {
			split(substr($0, RSTART), columns, " ")
			mount = substr($0, RSTART + RLENGTH - 1)
			free[mount] = columns[1]
			needed[mount] += $1
		}
		END {
			for (mount in needed) if (needed[mount] > free[mount] + 0)
				printf "%s has %d MiB free, and needs about %d MiB\n", mount, free[mount] / 1024, needed[mount] / 1024 + 1
		}')
	[ -z "$report" ] || complain "there is too little disk space (or set ROLEC_SKIP_DISK_CHECK=1)$NL$report"
}

complaints='' reservations='' kubelet_socket='' apt_folder='' dnf_folder='' largest_download=0
main "$@"
