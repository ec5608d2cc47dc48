# shellcheck shell=sh disable=SC2154,SC3043
# The part of install.sh that gives dnf the bundle's packages, and rehearses each task with it.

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
