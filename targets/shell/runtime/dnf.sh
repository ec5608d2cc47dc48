# shellcheck shell=sh
# RPM packages. rpm says what is there, and a rehearsal of dnf what would change.

# dnf_packages to=GOAL [options=LIST] [only_installed=1] [downgrade=1] [status=VARIABLE] -- NAME...
dnf_packages() {
	local to= options= only_installed= downgrade= status= spec missing= present=
	while [ "$1" != -- ]; do local "${1?}" && shift; done
	shift
	store "$status" 1
	for spec; do dnf_consider || return; done
	case $to in
	install) [ -z "$missing" ] || spread "$missing" dnf_change install ;;
	remove) [ -z "$present" ] || spread "$present" dnf_change remove ;;
	latest)
		{ [ -z "$missing" ] || [ "$only_installed" ] || spread "$missing" dnf_change install; } &&
			{ [ -z "$present" ] || spread "$present" dnf_change upgrade; }
		;;
	*) dnf_change "$to" ;;
	esac && store "$status" 0
}

# Adds $spec to $missing or $present.
dnf_consider() {
	case $spec in
	'' | -*) fail "No package $spec available." || return ;;
	@*)
		# dnf would install a group again and again. Of a module, the rehearsal tells.
		present=$present$spec$US
		#if dnf5
		if is_dnf5; then
			dnf_run group list --installed "${spec#@}"
			contains "$message$NL" " yes$NL" || missing=$missing$spec$US
			return 0
		fi
		#end
		dnf_run group list -- installed hidden "${spec#@}" # dnf 4.14 refuses the two as options.
		contains "$message" "${NL}Installed " || missing=$missing$spec$US
		return 0
		;;
	*://* | *.rpm)
		try rpm -qp --nosignature --qf '%{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}' -- "$spec" || return
		r=${message##*"$NL"}
		if rpm -q --quiet -- "$r"; then
			[ "$to" != remove ] || present=$present$r$US
			return 0
		fi
		;;
	*[*?[]*)
		if [ "$(rpm -qa -- "$spec"; rpm -qa --qf '%{NAME}-%{VERSION}-%{RELEASE}\n' | dnf_matching)" ]; then
			present=$present$spec$US
			return
		fi
		;;
	*[\<=\>]*)
		if dnf_run repoquery -q --installed --whatprovides "$spec" && [ "$message" ]; then
			present=$present${spec%%[ <=>]*}$US
			return
		fi
		;;
	*)
		if rpm -q --quiet -- "$spec" || rpm -q --quiet --whatprovides -- "$spec"; then
			present=$present$spec$US
			return
		fi
		;;
	esac
	# A newer version is good enough, unless the task says otherwise.
	case $to$downgrade:$spec in install:*[-=][0-9]* | install:*[\<=]* | latest:*-[0-9]*)
		dnf_run --assumeno install "$spec"
		! contains "$message" "${NL}Downgrading:" || return 0
		;;
	esac
	missing=$missing$spec$US
}

dnf_matching() {
	local line
	while read -r line; do
		# shellcheck disable=SC2254
		case $line in $spec | $spec-*) echo "$line" ;; esac
	done
}

# dnf_change VERB NAME...
# Told to say no, dnf succeeds only if it has nothing to do.
dnf_change() {
	! dnf_run --assumeno "$@" || return 0
	contains "$message" 'Operation aborted' || return
	changing || return 0
	dnf_run -y "$@"
}

# dnf_run ARG...
dnf_run() {
	local IFS="$US"
	#if dnf5
	local options="$options" verb= after=
	if is_dnf5; then
		# shellcheck disable=SC2086
		dnf5_options "${2-}" $options
		# shellcheck disable=SC2086
		[ -z "$after" ] || { r=$1 verb=$2 && shift 2 && set -- "$r" "$verb" $after "$@"; }
	fi
	#end
	# shellcheck disable=SC2086
	try dnf --setopt=clean_requirements_on_remove=0 --setopt=localpkg_gpgcheck=1 $options "$@"
}

is_dnf5() {
	# shellcheck disable=SC3013
	[ "$(command -v dnf)" -ef "$(command -v dnf5)" ]
}

# dnf5_options VERB OPTION...
# Respells dnf 4's options into $options, and into $after those that dnf5 takes only after some verbs.
dnf5_options() {
	local verb="$1" option
	shift
	options=
	for option; do
		case $option in
		--allowerasing | --security | --bugfix) case $verb in install | upgrade) after=$after$option$US ;; esac ;;
		--disableexcludes=*) options=$options--setopt=disable_excludes=${option#*=}$US ;;
		--setopt=strict=0) options=$options--setopt=skip_broken=1$US ;;
		*) options=$options$option$US ;;
		esac
	done
}

# The next use of each repository fetches its index.
dnf_index() {
	[ "$check" ] || try dnf -q clean expire-cache
}

any_packages() {
	if has_apt; then apt_packages "$@"; else dnf_packages "$@"; fi
}

any_index() {
	if has_apt; then apt_index "$@"; else dnf_index; fi
}

has_apt() {
	[ -f /etc/debian_version ] || ! command -v dnf >/dev/null
}
