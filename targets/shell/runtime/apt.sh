# shellcheck shell=sh
# Debian's packages. dpkg says what is there, and a rehearsal of apt-get what would change.

# apt_packages to=GOAL [archive=] [options=LIST] [only_installed=1] [downgrade=1] [purge=1]
#     [policy=STATUS] [stdout=VARIABLE] [stderr=VARIABLE] -- NAME...
apt_packages() {
	local to= archive= options= only_installed= downgrade= purge= policy= stdout= stderr= spec named= wanted=
	while [ "$1" != -- ]; do local "${1?}" && shift; done
	shift
	store "$stdout" '' && store "$stderr" '' #if package_output
	[ "$check" ] || restore_service_policy #if apt_packages.policy
	#if apt_packages.archive
	if [ "$archive" ]; then
		apt_archive
		return
	fi
	#end
	#if apply
	local asked statuses
	apt_ask_at_once "$@"
	#end
	for spec; do
		case $spec in '' | [!0-9A-Za-z*?[]* | *[[:space:]]*) fail "No package matching '$spec' is available" || return ;; esac
		apt_consider "$spec" || return #if !package_wildcards
		apt_expand "$spec" || return #if package_wildcards
	done
	# shellcheck disable=SC2086
	case $to:$wanted in
	install: | latest: | remove: | build-dep:) ;;
	install:* | latest:*) apt_change install $wanted ;;
	repair:*) apt_change install --fix-broken $wanted ;;
	upgrade:*) apt_change upgrade --with-new-pkgs ;;
	*) apt_change "$to" ${purge:+--purge} $wanted ;;
	esac || return
	# A package that is asked for by name is no longer a mere dependency.
	apt_may_be_automatic || return 0 #if apply
	# shellcheck disable=SC2086
	if [ "$named" ] && [ -z "$check" ] && [ "$(apt-mark showauto $named)" ]; then
		try apt-mark manual $named
	fi
}

# apt_ask_at_once NAME...
# Sets $asked to the plain names, and $statuses to dpkg's lines for them. Each run of dpkg-query reads its whole database.
apt_ask_at_once() {
	local spec
	asked= statuses=
	for spec; do
		case $spec in '' | [!0-9a-z]* | *[!0-9a-z+.-]*) ;; *) asked="$asked $spec" ;; esac
	done
	# shellcheck disable=SC2086
	[ -z "$asked" ] || statuses=$(dpkg-query -Wf '${Package} ${db:Status-Status} ${Version}\n' $asked 2>/dev/null)
}

# apt_recall NAME
# Sets $has from $statuses. Is false if they cannot tell, as for a package of several architectures.
apt_recall() {
	local IFS="$NL" line
	has=
	has_word "$asked" "$1" || return
	for line in $statuses; do
		case $line in
		"$1 not-installed"*) ;;
		"$1 "*) [ -z "$has" ] && has=${line#* } || return ;;
		esac
	done
}

# Is false if apt has no mark for any package in $named. That spares apt-mark, which loads the whole index.
apt_may_be_automatic() {
	local name
	set --
	for name in $named; do set -- "$@" -e "Package: ${name%%:*}"; done
	[ $# != 0 ] && [ -z "$check" ] || return
	grep -qsxF "$@" /var/lib/apt/extended_states
	[ $? != 1 ]
}

# apt_expand NAME[=VERSION]
# Considers each package that a name with wildcards stands for.
apt_expand() {
	local pattern="${1%%[>=]*}" one found=
	case $pattern in *[*?[]*) ;; *) apt_consider "$1"; return ;; esac
	for one in $({ apt-cache pkgnames; dpkg-query -Wf '${Package}\n'; } | sort -u); do
		# shellcheck disable=SC2254
		case $one in $pattern) found=1 && apt_consider "$one${1#"$pattern"}" || return ;; esac
	done
	[ "$found" ] || [ "$to" = remove ] || fail "No package(s) matching '$pattern' available"
}

# apt_consider NAME[=VERSION]
# Adds it to $wanted, unless dpkg shows that there is nothing to do.
apt_consider() {
	local name="${1%%[>=]*}" has
	apt_recall "$name" || #if apply
		has=$(dpkg-query -Wf '${db:Status-Status} ${Version}\n' "$name" 2>/dev/null | sort -r | sed '/^not-installed/d; q')
	if [ "$to" = remove ]; then
		case $purge$has in '' | 1 | config-files*) return 0 ;; esac
		apt_version_fits "${1#"$name"}" "${has#* }" || return 0 #if package_versions
		wanted="$wanted $name"
		return
	fi
	case $has in
	installed*)
		[ "$to" = build-dep ] || named="$named $name"
		[ "$to" != install ] || return 0 #if !package_versions
		if [ "$to" = install ] && apt_version_fits "${1#"$name"}" "${has#* }"; then return 0; fi #if package_versions
		;;
	*)
		[ -z "$only_installed" ] || return 0
		if [ "$to" = install ] && [ "$name" = "$1" ] && apt_is_provided "$name"; then return 0; fi
		# apt-get would take "name-" as an order to remove.
		[ "$to" = build-dep ] || [ "$(apt-cache -oAPT::Cmd::Pattern-Only=1 policy "$name")" ] ||
			fail "No package matching '$name' is available" || return
		;;
	esac
	#if package_versions
	if [ "$name" != "$1" ]; then
		for has in $(apt-cache policy "$name" | sed -n 's/^  Candidate: //p; s/^ [ *]\{3\} \([^ ]*\) -*[0-9]*$/\1/p') ''; do
			[ "$has" ] || fail "no available installation candidate for $1" || return
			! apt_version_fits "${1#"$name"}" "$has" || break
		done
		set -- "$name=$has"
	fi
	#end
	wanted="$wanted $1"
}

# apt_is_provided NAME
# Tells whether it is a virtual package that an installed one stands for.
apt_is_provided() {
	dpkg-query -Wf '${db:Status-Status}, ${Provides},\n' | grep '^installed' | grep -qF -e ", $1," -e ", $1 (" &&
		[ -z "$(apt-cache madison "$1")" ]
}

# apt_version_fits =PATTERN|>=VERSION|'' VERSION
apt_version_fits() {
	# shellcheck disable=SC2254
	case $1 in
	=*) case $2 in ${1#=}) ;; *) false ;; esac ;;
	?*) dpkg --compare-versions "$2" ge "${1#>=}" ;;
	esac
}

apt_archive() {
	local name version
	obtain "$archive" && archive=$r || return
	# shellcheck disable=SC2016
	try dpkg-deb -W --showformat '${Package}:${Architecture} ${Version}' -- "$archive" || return
	name=${message% *} version=${message##* }
	r=$(dpkg-query -Wf '${db:Status-Status} ${Version}' "$name" 2>/dev/null)
	case $r in
	"installed $version") return 0 ;;
	installed*) [ "$downgrade" ] || dpkg --compare-versions "${r#* }" lt "$version" || fail 'A later version is already installed' || return ;;
	esac
	# apt-get knows a file by its name. Unlike Ansible, it would add recommended packages.
	options=--no-install-recommends$US$options
	try cp -- "$archive" "$work/package.deb" && apt_change install "$work/package.deb"
}

# apt_change VERB ARG...
apt_change() {
	case $options in *-oDpkg::Options*) ;; *) set -- -oDpkg::Options::=--force-confdef -oDpkg::Options::=--force-confold "$@" ;; esac
	spread "$options" apt_rehearse apt-get -qy -oAPT::Cmd::Pattern-Only=1 -oDPkg::Lock::Timeout=60 ${downgrade:+--allow-downgrades} "$@"
}

# apt_rehearse COMMAND...
# Runs it if a rehearsal shows that it has something to do.
apt_rehearse() {
	apt_run "$@" -s || return
	case $message in *"${NL}Inst "* | *"${NL}Conf "* | *"${NL}Remv "* | *"${NL}Purg "* | *"${NL}Del "*) ;; *)
		# For named packages, Ansible would not have run apt-get.
		case $to in install | latest | remove) store "$stdout" '' ;; esac #if package_output
		return 0
		;;
	esac
	changing || return 0
	apt_commit "$@" #if !apt_packages.policy
	with_service_policy apt_commit "$@" #if apt_packages.policy
}

apt_commit() {
	# apt-get refuses to go on after a dpkg that was killed.
	[ -z "$(ls /var/lib/dpkg/updates)" ] || apt_run dpkg --force-confdef --force-confold --configure -a
	apt_run "$@"
}

apt_run() {
	set -- env DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical "$@"
	try "$@" #if !package_output
	#if package_output
	(launch "$@") >"$work/stdout" 2>"$work/stderr"
	set -- $?
	read_text "$work/stderr" && store "$stderr" "$r" && message=$r && read_text "$work/stdout" && store "$stdout" "$r" || return
	message=$r$message
	return "$1"
	#end
}

# with_service_policy COMMAND...
# Runs it while policy-rc.d exits with $policy, if that is set.
with_service_policy() {
	local file=/usr/sbin/policy-rc.d
	if [ "$policy" ]; then
		case $policy in *[!0-9]*) fail "'$policy' is not an exit status" || return ;; esac
		[ ! -e $file ] || try mv $file $file.rolec-saved || return
		printf '#!/bin/sh\n# rolec: only while packages change\nexit %s\n' "$policy" >$file && try chmod 755 $file || return
	fi
	"$@"
	set -- $?
	restore_service_policy
	return "$1"
}

# Also clears up after a run that was killed.
restore_service_policy() {
	set -- /usr/sbin/policy-rc.d
	! grep -qs '^# rolec: only while' "$1" || rm -f "$1"
	[ ! -e "$1.rolec-saved" ] || mv "$1.rolec-saved" "$1"
}

# apt_index tries= pause= [fresh=SECONDS] [counts=1] [refreshed=VARIABLE]
apt_index() {
	local tries= pause= fresh= counts= refreshed= before was="$changed" delay=1 "$@"
	store "$refreshed" ''
	before=$(apt_index_time)
	[ -z "$fresh" ] || [ $((before + fresh)) -lt "$(date +%s)" ] || return 0
	[ -z "$counts" ] || changing
	if [ -z "$check" ]; then
		until try apt-get update -q -oAPT::Update::Error-Mode=any; do
			r='Failed to update apt cache'
			case $message in *'Could not get lock'*) r='Failed to lock apt for exclusive operation' ;; esac
			[ $((tries -= 1)) -gt 0 ] || fail "$r: $message" || return
			sleep $((delay < pause ? delay : pause))
			delay=$((delay < pause ? delay * 2 : delay))
		done
		[ "$before" != "$(apt_index_time)" ] || { changed=$was && return; }
	fi
	store "$refreshed" 1
}

apt_index_time() {
	stat -c %Y /var/lib/apt/periodic/update-success-stamp 2>/dev/null || stat -c %Y /var/lib/apt/lists 2>/dev/null || echo 0
}
