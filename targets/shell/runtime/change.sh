# shellcheck shell=sh
# Changes that later work depends on. Each is a folder in $journal/changes, from
# just before it is made until the last play that depends on it has succeeded:
#
#   FLAG=NUMBER/        FLAG names the call, and @PASS follows for each run-time loop around it
#     result/           that it changed, the conditions that it ran under, and its outputs
#     before/, after/   the other values that the work reads, from before and after it
#     awaited           the tasks that depend on it, for --status
#
# and the marks of owed.sh. A key, FLAG or FLAG@PASS, selects changes. $made lists
# the changes of this run, and any other is inherited from an earlier one.

# noting_change KEY [change_before='VARIABLE...'] [change_conditions='VARIABLE...'] [change_outputs='VARIABLE...']
#     [change_printed='VARIABLE...'] [change_judged=1] [change_repeats=1] COMMAND...
# Runs a call whose change, if it makes one, is kept with those variables. The printed ones are
# outputs that a second run cannot bring back. A call that repeats changes something in each run.
noting_change() {
	local change_key="$1" change= change_before= change_conditions= change_outputs=
	local change_printed= change_judged= change_repeats= #if apply noting_change.change_printed noting_change.change_judged
	shift
	while [ "${1#change_*=}" != "$1" ]; do
		local "${1?}"
		shift
	done
	[ -z "$dry_run" ] || [ -z "$change_repeats" ] || change_key= #if apply
	if "$@"; then
		settle_change "$changed"
		return 0
	fi
	# A failure that ends the run may have left half a change, unless changed_when says otherwise.
	[ -z "$ignore_errors$rescuing$change_judged" ] || settle_change "$changed_anyway"
	return 1
}

# Puts the present call's change on disk, unless it is there already.
begin_change() {
	[ "$change_key" ] && [ -z "$change" ] || return 0
	local IFS=' ' flag="${change_key%%@*}"
	local "$flag=1"
	open_journal changes
	scratch
	# shellcheck disable=SC2086
	write_values "$r/before" $change_before
	# shellcheck disable=SC2086
	write_values "$r/result" "$flag" $change_conditions ${change_printed:+change_printed}
	add_change "$r" "$change_key"
	change=$r made="$made$r "
}

# add_change FOLDER KEY
# Makes a folder the newest change with that key. Sets $r to its name.
add_change() {
	local flag="${2%%@*}" number=100000 folder="$1" pass
	pass=${2#"$flag"}
	list_awaited "$flag" >"$folder/awaited" #if apply
	set +f
	set -- "$journal/changes/$flag"=*
	shift $(($# - 1))
	# The numbers have one length, so that they sort as text.
	[ ! -d "$1" ] || { number=${1##*=} && number=$((${number%%@*} + 1)); }
	r=$flag=$number$pass
	set -f -- "$folder"/*/*
	{ sync "$@" && mv "$folder" "$journal/changes/$r" && sync "$journal/changes"; } || unwritable
}

# settle_change CHANGED
# Withdraws the present call's change, or completes it and drops those that it replaces.
settle_change() {
	local earlier
	if [ -z "$1" ]; then
		[ -z "$change" ] || discard "$journal/changes/$change"
		return 0
	fi
	[ "$change" ] || [ -z "$dry_run" ] || return 0 #if apply
	begin_change
	# shellcheck disable=SC2086
	save_values "$journal/changes/$change/result" $change_outputs
	find_changes "$change_key"
	for earlier in $inherited; do
		discard "$journal/changes/$earlier"
	done
}

# find_changes 'KEY...'
# Sets $r to the changes with those keys, and $inherited to those that an earlier run made. They come first.
find_changes() {
	local IFS=' ' key flag path own=
	inherited=
	set +f
	[ ! -d "$journal/changes" ] || for key in $1; do
		flag=${key%%@*}
		for path in "$journal/changes/$flag"=??????"${key#"$flag"}"*; do
			[ -d "$path" ] || continue
			if has_word "$made" "${path##*/}"; then own="$own ${path##*/}"; else inherited="$inherited ${path##*/}"; fi
		done
	done
	set -f
	r=$inherited$own
}

# keeping 'KEY...' 'VARIABLE...' COMMAND...
# Runs a call that follows those changes. Its result is kept with them if the next run may not get it again.
keeping() {
	local kept_keys="$1" kept_variables="$2" kept_status
	shift 2
	"$@"
	kept_status=$?
	if [ "$changed$owed_work" ] && { [ "$kept_status" = 0 ] || [ "$ignore_errors" ]; }; then
		keep_values "$kept_keys" "$kept_variables"
	fi
	return "$kept_status"
}

# keep_values 'KEY...' 'VARIABLE...'
keep_values() {
	[ -z "$dry_run" ] || return 0 #if apply
	[ -z "$seeking" ] || return 0 #if stop_here
	local kept
	find_changes "$1"
	for kept in $r; do
		# shellcheck disable=SC2086
		save_values "$journal/changes/$kept/after" $2
	done
}

# list_awaited FLAG
# The script's function "dependents_of" answers with PLAY,TASK,...: the last play and the tasks that depend on a flag.
list_awaited() {
	! dependents_of "$1" || printf '%s\n' "${r#*,}"
}

# find_waiting FOLDER
# Sets $r to the tasks that no run has come past since a change.
find_waiting() {
	local IFS=, awaited= name
	r=
	[ ! -f "$1/awaited" ] || [ -e "$1/cancelled" ] || read -r awaited <"$1/awaited"
	for name in $awaited; do
		[ -e "$1/passed.$name" ] || [ -e "$1/answered.$name" ] || r="$r $name"
	done
}

# release_changes PLAY
# Follows a play that has succeeded, and drops the changes that no later one depends on.
release_changes() {
	[ -z "$dry_run" ] && [ -d "$journal/changes" ] || return 0
	local play="$1" path key
	set +f
	set -f -- "$journal"/changes/*
	for path; do
		shift
		key=${path##*/}
		key=${key%=*}
		if [ -d "$path" ] && is_released; then set -- "$@" "$path"; fi
	done
	[ $# = 0 ] || discard "$@"
}

# Tells whether $play is the last to need the change at $path, which has the key $key.
is_released() {
	[ ! -e "$path/published" ] || { announce kept && return 1; } #if keep_for_readers
	if has_word "$handlers" "$key"; then
		[ ! -e "$journal/debts/$key" ]
	elif ! dependents_of "$key" || [ "${r%%,*}" != "$play" ]; then
		return 1
	elif [ "$partial" ]; then
		# A task that the tags leave out may still be waiting.
		has_word "$made" "${path##*/}" || { find_waiting "$path" && [ -z "$r" ]; }
	fi
}
