# shellcheck shell=sh
# Changes that later work depends on. Each is a folder in $journal/changes, from
# just before it is made until the last play that depends on it has succeeded:
#
#   FLAG=NUMBER/        FLAG names the call, and @PASS follows for each run-time loop around it
#     result/           that it changed, the conditions that it ran under, and its outputs
#     before/, after/   the other values that the work reads, from before and after it
#     answered.WORK     a handler or task that has succeeded since
#     done.CALL/        a call that has, in one that is not finished
#     awaited           the tasks that depend on it, for --status
#
# A key, FLAG or FLAG@PASS, selects changes. $made lists the changes of this run, and
# any other is inherited from an earlier one.

# noting_change KEY 'BEFORE...' 'CONDITION...' 'OUTPUT...' COMMAND...
# Runs a call whose change, if it makes one, is kept with those variables.
noting_change() {
	local change_key="$1" change_before="$2" change_conditions="$3" change_outputs="$4" change=
	shift 4
	if "$@"; then
		settle_change "$changed"
		return 0
	fi
	# A failure that ends the run may have left half a change.
	[ -z "$ignore_errors$rescuing" ] || settle_change "$changed_anyway"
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
	save_values "$r/before" $change_before
	# shellcheck disable=SC2086
	save_values "$r/result" "$flag" $change_conditions
	add_change "$r" "$change_key"
	change=$r made="$made$r "
}

# add_change FOLDER KEY
# Makes a folder the newest change with that key. Sets $r to its name.
add_change() {
	local flag="${2%%@*}" number=100000 folder="$1"
	list_awaited "$flag" >"$folder/awaited" #if apply
	r=${2#"$flag"}
	set +f
	set -f -- "$journal/changes/$flag"=*
	shift $(($# - 1))
	# The numbers have one length, so that they sort as text.
	[ ! -d "$1" ] || { number=${1##*=} && number=$((${number%%@*} + 1)); }
	r=$flag=$number$r
	mv "$folder" "$journal/changes/$r" && sync "$journal/changes" || unwritable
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
	for earlier in $r; do
		[ "$earlier" = "$change" ] || discard "$journal/changes/$earlier"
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

# name_pass OUTER ITEM
# Names a pass of a run-time loop by its item, which may have another position in the next run.
name_pass() {
	r=$(printf %s "$2" | sha256sum) && r=$1@$(printf %.12s "$r")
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

# list_awaited KEY
# $change_table has KEY=PLAY,TASK,... for each key: the last play and the tasks that depend on it.
list_awaited() {
	! look_up "$1" "$change_table" || printf '%s\n' "${r#*,}"
}

# find_waiting FOLDER
# Sets $r to the tasks that have not answered a change.
find_waiting() {
	local IFS=, awaited= name
	r=
	[ ! -f "$1/awaited" ] || read -r awaited <"$1/awaited"
	for name in $awaited; do
		[ -e "$1/answered.$name" ] || r="$r $name"
	done
}

# release_changes PLAY
# Follows a play that has succeeded, and drops the changes that no later one depends on.
release_changes() {
	[ -z "$dry_run" ] && [ -d "$journal/changes" ] || return 0
	local play="$1" path key
	set +f
	set -f -- "$journal"/changes/*
	scratch
	local released="$r"
	mkdir "$released" || unwritable
	for path; do
		key=${path##*/}
		key=${key%=*}
		[ -d "$path" ] && is_released || continue
		mv "$path" "$released" || unwritable
	done
}

# Tells whether $play is the last to need the change at $path, which has the key $key.
is_released() {
	if has_word "$handlers" "$key"; then
		[ ! -e "$journal/debts/$key" ]
	elif ! look_up "$key" "$change_table" || [ "${r%%,*}" != "$play" ]; then
		return 1
	elif [ "$partial" ]; then
		# A task that the tags leave out may still be waiting.
		has_word "$made" "${path##*/}" || { find_waiting "$path" && [ -z "$r" ]; }
	fi
}
