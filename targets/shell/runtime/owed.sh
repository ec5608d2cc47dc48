# shellcheck shell=sh
# Work that depends on changes, of which change.sh keeps the record. $owed_work is the handler
# or task that is under way, and $unanswered lists the changes that it sees. It marks them:
#
#   passed.WORK     a run has come past it
#   answered.WORK   it is done, and no later run sees the change there
#   done.CALL       one of its calls is done
#   cancelled       a task has refused the change, and no task is owed for it
#
# Work that was skipped, or has only looked, is worth another look in the next run. So it waits in
# $passed until later work acts on what it found. $answers lists this run's marks, which hide nothing from it.

# dependent NAME 'KEY...' 'VARIABLE...' [work_looks=1] COMMAND...
# Runs a task that asks whether something has changed. One that has a result for
# later work may only be looking. One with no name never counts as done.
dependent() {
	local owed_work="${1:-nameless}" work_keys="$2" work_inputs="$3" unanswered= work_looks= work_result=
	shift 3
	[ "$1" != work_looks=1 ] || { work_looks=1 && shift; } #if dependent.work_looks
	with_changes "$work_keys" "$work_inputs" "$@" || return
	[ "$owed_work" = nameless ] || pass_changes
	case $work_result:$work_looks in changed:* | ok:) answer_passed ;; esac
}

# dependent_check NAME 'KEY...' 'VARIABLE...' 'JUDGED...'|final COMMAND...
# Is dependent for a task that can only look, print or fail. If it fails, the tasks whose results it
# judges are owed again. A final one would fail in every run, and cancels the tasks that it guards.
dependent_check() {
	local owed_work="$1" work_keys="$2" work_inputs="$3" judged="$4" unanswered= work_result= work_checks=1 seen name
	shift 4
	if with_changes "$work_keys" "$work_inputs" "$@"; then
		pass_changes
		return 0
	fi
	[ -z "$dry_run" ] || return 1 #if apply
	[ -z "$rescuing$failed_parts" ] || return 1 #if run_block
	for seen in $unanswered; do
		if [ "$judged" = final ]; then
			mark_change "$seen/cancelled"
			continue
		fi
		for name in $judged; do
			set +f
			rm -rf "$journal/changes/$seen/answered.$name" "$journal/changes/$seen/passed.$name" "$journal/changes/$seen"/done.*
			set -f
		done
	done
	return 1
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
		[ "$work_checks$seeking" ] || require_printed "$2" #if noting_change.change_printed
		load_changes "$unanswered" "$2"
	fi
	shift 2
	"$@" && return
	[ -z "$recalls" ] || [ "$rescuing$leaving" ] || #if apply
		echo "note: that ran for an earlier run's change, with the values saved then: to give it up, delete $journal" >&2 #if apply
	return 1
}

# is_unanswered CHANGE
is_unanswered() {
	#if stop_here
	if [ "$seeking" ]; then
		has_word "$stop_view" "$1"
		return
	fi
	#end
	[ "$in_handler" ] || ! has_old_mark "$1/cancelled" || return 1 #if dependent_check
	! has_old_mark "$1/answered.$owed_work"
}

# has_old_mark CHANGE/MARK
has_old_mark() {
	[ -e "$journal/changes/$1" ] && ! has_word "$answers" "$1"
}

# mark_change CHANGE/MARK
mark_change() {
	[ ! -d "$journal/changes/${1%/*}" ] || true >"$journal/changes/$1" || unwritable
	answers="$answers $1"
}

# require_printed 'VARIABLE...'
# Refuses to go on with another run's output for that of a command that was cut short.
require_printed() {
	local seen change_printed variable
	for seen in $unanswered; do
		change_printed=
		load_values "$journal/changes/$seen/result" change_printed
		for variable in $change_printed; do
			has_word "$1" "$variable" && [ ! -e "$journal/changes/$seen/result/$variable" ] || continue
			variable=${variable#*_}
			die "${variable%__*} is lost, as its command was cut short, and $owed_work needs it: have the command run again, or delete $journal/changes/$seen"
		done
	done
}

# load_changes 'CHANGE...' 'VARIABLE...'
# A later change's values win, but nothing overrides a change's own result. A check judges things as they are now.
load_changes() {
	local loaded
	for loaded in $1; do
		load_values "$journal/changes/$loaded/after" "$2"
		[ "$work_checks" ] || #if dependent_check
			load_values "$journal/changes/$loaded/before" "$2"
	done
	for loaded in $1; do
		load_values "$journal/changes/$loaded/result" "$2"
	done
}

# Notes that $owed_work has ended well. What follows a failure in a block does not count: it is due again with the block.
pass_changes() {
	[ -z "$dry_run" ] || return 0 #if apply
	[ -z "$seeking$failed_parts" ] || return 0 #if stop_here run_block
	local seen
	for seen in $unanswered; do
		mark_change "$seen/passed.$owed_work" #if apply
		passed="$passed $seen/answered.$owed_work"
	done
}

answer_passed() {
	local mark
	for mark in $passed; do
		mark_change "$mark"
	done
	passed=
}

# once NAME 'KEY...' 'INPUT...' 'OUTPUT...' COMMAND...
# Runs one call of some work, unless an earlier run did so for the same changes and with the same values.
once() {
	local once_outputs="$4" once_marks= once_due= mark
	find_marks "$1" "$2" "$3"
	shift 4
	if [ "$once_marks" ] && [ -z "$once_due" ]; then
		load_values "$journal/changes/${once_marks##* }" "$once_outputs"
		skipped=1 work_result=changed
		return 0
	fi
	"$@" || return
	[ -z "$dry_run" ] || return 0 #if apply
	# One that has only looked at something looks again.
	[ -z "$failed_parts" ] && { [ "$changed" ] || [ -z "$once_outputs" ]; } || return 0
	for mark in $once_marks; do
		if [ -z "$once_outputs" ]; then
			mark_change "$mark"
		elif [ -d "$journal/changes/${mark%/*}" ] && [ ! -e "$journal/changes/$mark" ]; then
			scratch
			# shellcheck disable=SC2086
			save_values "$r" $once_outputs
			mv "$r" "$journal/changes/$mark" || unwritable
			answers="$answers $mark"
		fi
	done
}

# find_marks NAME 'KEY...' 'INPUT...'
# Sets $once_marks to the marks of the call's success, and $once_due unless earlier runs have made all of them.
find_marks() {
	[ "$in_view" ] || return 0
	local mark= variable marked
	[ -z "$3" ] || mark=$(for variable in $3; do eval "printf '%s\\n' \"\$$variable\""; done | sha256sum)
	mark=done.$1.${mark%% *}
	find_changes "$2"
	for marked in $r; do
		has_word "$in_view" "$marked" || continue
		once_marks="$once_marks $marked/$mark"
		has_old_mark "$marked/$mark" || once_due=1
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
