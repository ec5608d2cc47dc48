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

# Makes the bundle apt's only source until the run ends, and leaves the machine's own sources and lists alone.
need_apt() {
	[ -z "$apt_folder" ] && has_program apt-get || return 0
	apt_folder=$(mktemp -d) || refuse 'cannot make a temporary folder'
	tidy_at_exit
	{
		chmod 755 "$apt_folder" && mkdir -p "$apt_folder/lists/partial" "$apt_folder/empty" &&
			ln -s "$ROLEC_BUNDLE" "$apt_folder/bundle" && true >"$apt_folder/sources.list" &&
			echo '#clear APT::Update;' >"$apt_folder/no-hooks.conf" &&
			printf '%s "%s";\n' Dir::Etc::SourceList "$apt_folder/sources.list" Dir::Etc::SourceParts "$apt_folder/empty" \
				Dir::State::Lists "$apt_folder/lists" Dir::Cache::PkgCache '' Dir::Cache::SrcPkgCache '' APT::Sandbox::User root >"$apt_folder/apt.conf"
	} || refuse "cannot write to $apt_folder"
	export APT_CONFIG="$apt_folder/apt.conf"
	[ "$(apt-config dump | grep -icE '^Dir::(Etc::Source(List|Parts)|State::Lists) "'"$apt_folder/")" = 3 ] ||
		refuse 'a file in /etc/apt/apt.conf.d moves the sources or the lists, so apt cannot be held to the bundle'
}

# need_repository FOLDER
# The packages need no signature, as SHA256SUMS has covered them.
need_repository() {
	local report
	need_apt
	[ "$apt_folder" ] || return 0
	echo "deb [trusted=yes] file:$(printf '%s\n' "$apt_folder" | sed 's/ /%20/g')/bundle $1/" >>"$apt_folder/sources.list"
	report=$(apt-get -q -c "$apt_folder/no-hooks.conf" update 2>&1) || refuse "apt cannot read the bundle's packages$NL$report"
}

# need_packages "NAME[=PATTERN|>=VERSION]..." MANNER
# MANNER has options for apt-get, "latest", and "may" if the run can do without the task.
need_packages() {
	local name wanted=''
	[ "$apt_folder" ] || return 0
	for name in $1; do
		case $2 in *latest*) ;; *) ! is_installed "${name%%[>=]*}" || ! has_version "$name" || continue ;; esac
		case $2 in *--only-upgrade*) is_installed "${name%%[>=]*}" || continue ;; esac
		wanted="$wanted ${name%%>*}"
	done
	# shellcheck disable=SC2086
	[ -z "$wanted" ] || rehearse "${wanted# }" "$2" install $wanted
}

# need_deb NAME VERSION "DEPENDENCY, ...," MANNER
need_deb() {
	local has
	[ "$apt_folder" ] || return 0
	has=$(installed_version "$1")
	if dpkg --compare-versions "$has" gt "$2" && [ "$4" = "${4#*--allow-downgrades}" ]; then
		object "$4" "this host has $1 $has, and a task installs the older $2"
	elif [ "$has" != "$2" ] && [ "$3" != , ]; then
		rehearse "$1" "$4" satisfy "${3%,}"
	fi
}

# object MANNER MESSAGE
object() {
	case $1 in *may) printf 'warning: if its task is reached, %s\n' "$2" >&2 ;; *) complain "$2" ;; esac
}

# rehearse WHAT MANNER ARGUMENT...
# Only the host can tell whether the bundle's packages fit its own. With -y, apt-get refuses to downgrade.
rehearse() {
	local what="$1" manner="$2" word report new
	shift 2
	for word in $manner; do
		case $word in --*) set -- "$word" "$@" ;; esac
	done
	# An earlier task may release a package that is held.
	if ! report=$(LC_ALL=C apt-get -qsy --allow-change-held-packages "$@" 2>&1); then
		object "$manner" "the bundle's packages do not suffice to install $what here; if this host's are newer, run rolec fetch --update and make the bundle again$NL$(
			printf '%s\n' "$report" | sed -n '/DOWNGRADED/{N;p;}; /^ .*Depends/p; /^ .*Breaks/p; /^ .*Conflicts/p; /^E: /p')"
		return
	fi
	new=$(printf '%s\n' "$report" | awk '$1 == "Inst" { print $2 }')
	[ "$new" ] || return 0
	for word in $(printf '%s\n' "$report" | awk '$1 == "Remv" { print $2 }'); do
		! is_left_behind "$word" "$new" ||
			object "$manner" "installing $what would remove $word, as the bundle lacks its newer version: add it to rolec_packages"
	done
	# shellcheck disable=SC2086
	reserve "$(apt-cache --no-all-versions show $new |
		awk '$1 == "Package:" { fresh = !seen[$2]++ } $1 == "Installed-Size:" && fresh { sum += $2 } END { print sum + 0 }')" /usr
}

# is_left_behind PACKAGE "NEW-PACKAGE..."
# Tells whether it must move in step with one of the others. With a network, apt would upgrade it, and not remove it.
is_left_behind() {
	local other needs
	[ -z "$(apt-cache madison "$1")" ] || return 1
	# shellcheck disable=SC2016
	needs=$(dpkg-query -Wf ' ${Pre-Depends} ${Depends}' "$1")
	for other in $2; do
		case $needs in *" $other (= "* | *" $other (<"*) return 0 ;; esac
	done
	# shellcheck disable=SC2086
	apt-cache --no-all-versions show $2 | grep '^Breaks:' | grep -qF " $1 (<"
}

# need_dnf FOLDER
# Puts dnf.sh in the place of dnf until the run ends, and leaves the machine's own repositories and their cache alone.
need_dnf() {
	local place name
	command -v dnf >/dev/null || return 0
	tidy_at_exit
	# A hardened host runs nothing from /tmp.
	for place in "${TMPDIR:-/tmp}" /run /var/lib; do
		dnf_folder=$(mktemp -d "$place/tmp.XXXXXXXXXX" 2>/dev/null) || continue
		mkdir "$dnf_folder/bin" && cat "$ROLEC_BUNDLE/dnf.sh" >"$dnf_folder/bin/dnf" && chmod 755 "$dnf_folder" "$dnf_folder/bin" "$dnf_folder/bin/dnf" &&
			[ -x "$dnf_folder/bin/dnf" ] && break
		rm -rf "$dnf_folder" && dnf_folder=
	done
	[ "$dnf_folder" ] || refuse 'cannot make a temporary folder from which programs may run: name one in TMPDIR'
	{
		mkdir "$dnf_folder/real" "$dnf_folder/repository" && ln -s "$(command -v dnf)" "$dnf_folder/real/dnf" &&
			ln -s "$ROLEC_BUNDLE/$1/repodata" "$ROLEC_BUNDLE/packages" "$dnf_folder/repository"
	} || refuse "cannot write to $dnf_folder"
	for name in yum dnf5 dnf4 dnf-3; do
		place=$(command -v "$name") || continue
		# apply.sh knows dnf5 by its being the same file as dnf.
		# shellcheck disable=SC3013
		{
			ln -s "$place" "$dnf_folder/real/$name" &&
				if [ "$place" -ef "$dnf_folder/real/dnf" ]; then ln -s dnf "$dnf_folder/bin/$name"; else cp -p "$dnf_folder/bin/dnf" "$dnf_folder/bin/$name"; fi
		} || refuse "cannot write to $dnf_folder"
	done
	# This is for the tasks that set their own PATH. Whoever cannot make it cannot install either.
	ln -sfn "$dnf_folder/bin" /run/rolec-bundle 2>/dev/null
	PATH=$dnf_folder/bin:$PATH
}

# need_rpms "SPEC|..." MANNER
# MANNER has options for dnf, "latest", "only-installed", and "may" if the run can do without the task.
need_rpms() {
	local IFS='|' spec missing='' present=''
	[ "$dnf_folder" ] || return 0
	for spec in $1; do
		if rpm -q --quiet -- "$spec" || rpm -q --quiet --whatprovides -- "$spec"; then
			case $2 in *latest*) present="$present|$spec" ;; esac
			continue
		fi
		case $2:$spec in
		*only-installed*) continue ;;
		*allow_downgrade*) ;;
		# As in apply.sh, a newer version is good enough.
		*:*[-=][0-9]* | *:*[\<=]*) ! ask_dnf '' install "$spec" | grep -q '^Downgrading' || continue ;;
		esac
		missing="$missing|$spec"
	done
	# shellcheck disable=SC2086
	[ -z "$missing" ] || rehearse_dnf "$2" install ${missing#|}
	# shellcheck disable=SC2086
	[ -z "$present" ] || rehearse_dnf "$2" upgrade ${present#|}
}

# ask_dnf MANNER VERB SPEC...
ask_dnf() {
	local IFS=' ' manner="$1" verb="$2" word
	shift 2
	for word in $manner; do
		case $word in --*) set -- "$word" "$@" ;; esac
	done
	LC_ALL=C dnf --setopt=logdir="$dnf_folder" --assumeno "$verb" "$@" 2>&1
}

# rehearse_dnf MANNER VERB SPEC...
# Told to say no, dnf succeeds only if it has nothing to do.
rehearse_dnf() {
	local IFS=" $NL" manner="$1" verb="$2" report name new
	shift 2
	! report=$(ask_dnf "$manner" "$verb" "$@") || return 0
	if ! printf '%s\n' "$report" | grep -q 'Operation aborted'; then
		object "$manner" "the bundle's packages do not suffice to $verb $* here; if this host's are newer, run rolec fetch --update and make the bundle again; \
if one of them needs an old version of a bundled one, add it to rolec_packages$NL$(printf '%s\n' "$report" | sed -n '/^Error/,$p; /^Failed/,$p; /^No match/p' | uniq)"
		return
	fi
	# With a network, dnf would upgrade what must move in step with another package, and not remove it.
	for name in $(listed_under Removing "$report"); do
		for new in $(listed_under Upgrading "$report"); do
			! rpm -qR -- "$name" | sed 's/([^ ]*)//' | grep -qF -e "$new = " -e "$new < " ||
				object "$manner" "installing $* would remove $name, as the bundle lacks its newer version: add it to rolec_packages"
		done
	done
	reserve "$(printf '%s\n' "$report" | awk '/^Installed size:/ { kib = $3 * ($4 == "G" ? 1048576 : $4 == "M" ? 1024 : $4 == "k") } END { print int(kib) }')" /usr
}

# listed_under HEADING REPORT
listed_under() {
	printf '%s\n' "$2" | awk -v heading="$1" '/^[^ ]/ { listed = $1 ~ "^" heading } listed && /^ [^ ]/ { print $1 }'
}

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
