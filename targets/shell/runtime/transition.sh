# shellcheck shell=sh
# A running host refuses a revision that is too far from what it has: a release that it cannot
# go to, or keys that its peers would not trust. The script supplies "releases" and "each_trust".

check_transition() {
	local refused=
	#if trust
	# This run is about to make the state folder, if no other has.
	if [ -e "$state/version" ]; then has_run=1; else has_run=; fi
	#end
	# A run that goes on was judged, or forced, when it began.
	[ -z "$forced$resuming" ] || return 0
	releases </dev/null #if releases
	each_trust check_trust #if trust
	[ -z "$refused" ] || die "${refused}nothing was changed (--force overrules this)"
}

# check_release NAME VERSION COMMAND...
check_release() {
	local name="$1" wanted="$2" major minor steps
	shift 2
	find_release "$@" || return 0
	count_releases_to "$wanted"
	case $steps in
	0 | 1) return 0 ;;
	-*) r="$name cannot go back from $r to $wanted, since an older minor release may not read its data; " ;;
	*) r="$name cannot go from $r to $wanted, which skips a minor release: go to $major.$((minor + 1)) first; " ;;
	esac
	# Several roles may install one release.
	case $refused in *"$r"*) ;; *) refused=$refused$r ;; esac
}

# check_release_limit PLAY NAME VERSION LIMIT_NAME COMMAND...
check_release_limit() {
	[ "${only_play:-$1}" = "$1" ] || return 0
	local name="$2" wanted="$3" limit="$4" major minor steps
	shift 4
	find_release "$@" || return 0
	count_releases_to "$wanted"
	[ "$steps" -gt 0 ] || return 0
	r="$name $wanted would be newer than $limit, which has $r: upgrade that first"
	# A check of a whole upgrade comes before any of it, the server's included.
	if [ "$dry_run" ]; then printf 'warning: %s\n' "$r" >&2; else refused="$refused$r; "; fi
}

# find_release COMMAND...
# Sets $r to the first version that the command prints, with $major and $minor. Is false if there is none.
find_release() {
	r=$("$@" 2>/dev/null | awk 'match($0, /[0-9]+\.[0-9]+(\.[0-9]+)?/) {
		split(version = substr($0, RSTART, RLENGTH), part, ".")
		print part[1] + 0, part[2] + 0, version
		exit
	}')
	[ "$r" ] || return
	major=${r%% *} r=${r#* }
	minor=${r%% *} r=${r#* }
}

# count_releases_to VERSION
# Sets $steps to the minor releases from $major.$minor: negative for an older one, and 2 for any that are not counted.
count_releases_to() {
	set -- "${1%%.*}" "${1#*.}"
	set -- $(($1 - major)) "${2%%[!0-9]*}"
	case $1.$2 in
	0.*) steps=$(($2 - minor)) ;;
	1.0) steps=1 ;;
	-*) steps=-1 ;;
	*) steps=2 ;;
	esac
}

# $state/trust/ID has a line of keys, the signer first, for the last revision that was applied whole, and one for each begun since.

# check_trust ID KEYS NAME FIRST [FILE...]
check_trust() {
	local had
	recall_trust "$@"
	while read -r had; do
		[ "${had:-$2}" != "$2" ] || continue
		announce rotates "$3"
		if ! { has_word "${had#* }" "${2%% *}" && has_word "${2#* }" "${had%% *}"; }; then
			refused="${refused}this revision skips a step in the rotation of $3, or has another key altogether: apply each step in turn, whole and with no tags; "
			return
		fi
	done <<-EOF
		$r
	EOF
}

# recall_trust ID KEYS NAME FIRST [FILE...]
# Sets $r to the record.
recall_trust() {
	r=
	if [ -e "$state/trust/$1" ]; then
		r=$(cat "$state/trust/$1") || die "cannot read $state/trust/$1: run this as root"
	elif [ "$has_run" ]; then
		local first="$4 $4" file
		shift 4
		[ $# != 0 ] || r=$first
		for file; do
			[ ! -e "$file" ] || r=$first
		done
	fi
}

# begin_trust ID KEYS NAME FIRST [FILE...]
begin_trust() {
	recall_trust "$@"
	case $NL$r$NL in *"$NL$2$NL"*) ;; *) r=${r:+$r$NL}$2 ;; esac
	[ "$r" = "$2" ] || trust_moves=1
	record_trust "$1" "$r"
}

# record_trust ID LINES
record_trust() {
	[ "$(cat "$state/trust/$1" 2>/dev/null)" != "$2" ] || return 0 #if apply
	{ mkdir -p "$state/trust" && echo "$2" >"$work/trust" && sync "$work/trust" && mv "$work/trust" "$state/trust/$1" && sync "$state/trust"; } ||
		unwritable
}

# Forgets the earlier revisions, once all plays have succeeded.
settle_trust() {
	[ "$trust_moves" ] && [ "$trust_plays" ] && [ "$count_failed" = 0 ] || return 0
	[ -z "$only_play" ] || completes_trust_plays || return 0
	each_trust record_trust
	rm -f "$state/trust-plays"
}

# Notes that a play has succeeded with these keys, and is true if all have.
completes_trust_plays() {
	local IFS=' ' passed number
	r=$({ echo "$journal_name" && each_trust echo; } | sha256sum)
	passed=$(grep -s "^${r%% *} " "$state/trust-plays") || passed=${r%% *}
	passed="$passed $only_play"
	echo "$passed" >"$state/trust-plays" || unwritable
	for number in $trust_plays; do
		has_word "$passed" "$number" || return
	done
}
