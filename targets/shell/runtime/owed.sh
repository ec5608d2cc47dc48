# shellcheck shell=sh
# Work that depends on changes, of which change.sh keeps the record. $owed_work is
# the handler or task that is under way, and $unanswered lists the changes that it
# sees. $answers lists those that this run has answered, which it goes on seeing.

# dependent NAME 'KEY...' 'VARIABLE...' COMMAND...
# Runs a task that asks whether something has changed. One with no name never counts as done.
dependent() {
	local owed_work="${1:-nameless}" unanswered=
	shift
	with_changes "$@" && answer_changes "$unanswered"
}

# dependent_check NAME 'KEY...' 'VARIABLE...' COMMAND...
# Is dependent for a task that can only print or fail. It would fail for ever if it were owed until it passed.
dependent_check() {
	local owed_work="$1" unanswered= check_status
	shift
	with_changes "$@"
	check_status=$?
	answer_changes "$unanswered"
	return "$check_status"
}

# with_changes 'KEY...' 'VARIABLE...' COMMAND...
# Runs a command with the values that were saved with the changes that it has not answered.
with_changes() {
	local recalled recalls= in_view="$in_view"
	find_changes "$1"
	for recalled in $r; do
		is_unanswered "$recalled" || continue
		unanswered="$unanswered $recalled" in_view="$in_view $recalled"
		has_word "$made" "$recalled" || recalls=1
	done
	[ "$recalls" ] || [ -z "$only_inherited" ] || return 0 #if finish_passes
	if [ "$recalls" ]; then
		for recalled in $2; do
			eval "local own_$recalled=\"\${own_$recalled-\$$recalled}\"" #if stop_here
			eval "local $recalled=\"\$$recalled\""
		done
		load_changes "$unanswered" "$2"
	fi
	shift 2
	"$@"
}

# is_unanswered CHANGE
is_unanswered() {
	#if stop_here
	if [ "$seeking" ]; then
		has_word "$stop_view" "$1"
		return
	fi
	#end
	[ ! -e "$journal/changes/$1/answered.$owed_work" ] || has_word "$answers" "$1/$owed_work"
}

# load_changes 'CHANGE...' 'VARIABLE...'
# A later change's values win, but nothing overrides a change's own result.
load_changes() {
	local loaded
	for loaded in $1; do
		load_values "$journal/changes/$loaded/after" "$2"
		load_values "$journal/changes/$loaded/before" "$2"
	done
	for loaded in $1; do
		load_values "$journal/changes/$loaded/result" "$2"
	done
}

# answer_changes 'CHANGE...'
# What follows a failure in a block does not count: it is due again when the block is tried again.
answer_changes() {
	[ -z "$dry_run" ] || return 0 #if apply
	[ -z "$seeking" ] || return 0 #if stop_here
	[ -z "$failed_parts" ] && [ "$owed_work" != nameless ] || return 0
	local answered
	for answered in $1; do
		[ -d "$journal/changes/$answered" ] || continue
		true >"$journal/changes/$answered/answered.$owed_work" || unwritable
		answers="$answers $answered/$owed_work"
	done
}

# once NAME 'KEY...' 'INPUT...' 'OUTPUT...' COMMAND...
# Runs one call of some work, unless an earlier run did so for the same changes and with the same values.
once() {
	local once_outputs="$4" once_marks= once_due=
	find_marks "$1" "$2" "$3"
	shift 4
	if [ "$once_marks" ] && [ -z "$once_due" ]; then
		load_values "$journal/changes/${once_marks##* }" "$once_outputs"
		skipped=1
		return 0
	fi
	"$@" || return
	[ -z "$dry_run" ] || return 0 #if apply
	# One that has only looked at something looks again.
	[ -z "$failed_parts" ] && { [ "$changed" ] || [ -z "$once_outputs" ]; } || return 0
	local mark
	for mark in $once_marks; do
		[ -d "$journal/changes/${mark%/*}" ] && [ ! -d "$journal/changes/$mark" ] || continue
		scratch
		# shellcheck disable=SC2086
		save_values "$r" changed $once_outputs
		mv "$r" "$journal/changes/$mark" || unwritable
		answers="$answers $mark"
	done
}

# find_marks NAME 'KEY...' 'INPUT...'
# Sets $once_marks to the folders that tell of the call's success, and $once_due unless earlier runs have made all of them.
find_marks() {
	[ "$in_view" ] || return 0
	local mark variable marked
	mark=$(for variable in $3; do eval "printf '%s\\n' \"\$$variable\""; done | sha256sum)
	mark=done.$1.$(printf %.12s "$mark")
	find_changes "$2"
	for marked in $r; do
		has_word "$in_view" "$marked" || continue
		once_marks="$once_marks $marked/$mark"
		[ -d "$journal/changes/$marked/$mark" ] && ! has_word "$answers" "$marked/$mark" || once_due=1
	done
}

# computing 'KEY...' 'INPUT...' 'OUTPUT...' COMMAND...
# Runs steps that only set variables, such as a set_fact. The work that reads those must
# see inherited changes through them, so they run for these first, apart and unreported.
computing() {
	local computed_keys="$1" computed_inputs="$2" computed_outputs="$3"
	shift 3
	find_changes "$computed_keys"
	if [ "$inherited" ] && [ -z "$seeking" ]; then
		(
			load_changes "$r" "$computed_inputs"
			"$@" >/dev/null 2>&1
			keep_values "$computed_keys" "$computed_outputs"
		) || exit
	fi
	[ -z "$only_inherited" ] || return 0 #if finish_passes
	"$@"
}

# add_passes 'KEY...' 'OUTPUT...' FUNCTION
# Follows a run-time loop. For the work that reads its results, each inherited
# change is one more pass, since its item may no longer be in the list.
add_passes() {
	local pass_change
	find_changes "$1"
	[ "$inherited" ] && [ -z "$seeking" ] || return 0
	(
		for pass_change in $inherited; do
			"$3"
		done
		keep_values "$1" "$2"
	) || exit
}

# load_pass 'VARIABLE...'
load_pass() {
	load_changes "$pass_change" "$1"
}

# finish_passes 'KEY...' OUTER VARIABLE FUNCTION
# Follows a run-time loop over tasks, and does the work that is owed for items that are no longer in its list.
finish_passes() {
	local pass_change only_inherited=1 answers
	find_changes "$1"
	for pass_change in $inherited; do
		r=${pass_change#*"$2"@}
		store "$3" "$2@${r%%@*}"
		answers=
		"$4" || return
	done
}
