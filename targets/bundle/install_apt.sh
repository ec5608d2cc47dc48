# shellcheck shell=sh disable=SC2154,SC3043
# The part of install.sh that gives apt the bundle's packages, and rehearses each task with it.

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
