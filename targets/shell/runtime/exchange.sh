# shellcheck shell=sh
# Exchanges with other hosts. The script prints a marked line for "rolec rollout", and reads the
# reply from the named pipe $rollout_pipe, so no value is in a file or among a program's arguments.
# A request has the exchange's STEP, by which the rollout knows the rest, and its task's PLACE.

# meet STEP PLACE [NEED]
meet() {
	[ "$rollout_pipe${3-}" ] || return 0
	require_rollout "${3-}"
	ask_rollout exchange "$1 $2"
	[ -z "$rollout_reason" ] || fail "$rollout_reason"
}

# lead STEP PLACE VARIABLE
lead() {
	require_rollout 'one host does it for all'
	ask_rollout exchange "$1 $2"
	store "$3" "$r"
}

# follow_leader STEP PLACE VARIABLE
follow_leader() {
	ask_rollout exchange "$1 $2"
	store "$3" "$r"
	[ -z "$rollout_reason" ] || fail "$rollout_reason"
}

# gather_values STEP PLACE VARIABLE NEED
gather_values() {
	require_rollout "$4"
	ask_rollout exchange "$1 $2"
	store "$3" "$r"
}

# call_plugin STEP ARGUMENTS VARIABLE NEED
call_plugin() {
	require_rollout "$4"
	send_value "$2"
	ask_rollout exchange "$1"
	store "$3" "$r"
}

# hand_over STEP PLACE VALUE [FAILED]
hand_over() {
	[ "$rollout_pipe" ] || return 0
	send_value "$3"
	announce exchange "$1 $2 ${4-}"
}

# delegate STEP TO INPUT VARIABLE COMMAND...
# The command takes values from the variable.
delegate() {
	local outcome
	store "$4" '{"failed":true,"msg":"the task did not reach its delegate"}'
	case $2 in '' | *"$NL"*) raise 'delegate_to is not the name of a host' || return ;; esac
	require_rollout 'it is delegated to another machine'
	# Only the delegate knows whether it will change anything.
	changing
	send_value "$3"
	ask_rollout exchange "$1 $2"
	store "$4" "$r"
	compute 'END { answer(delegatedOutcome()) }' result="$r" || return
	outcome=$r
	shift 4
	"$@" || return
	local IFS="$CELL"
	# The first line of a detail is taken to be free of secrets.
	# shellcheck disable=SC2086
	set -- $outcome
	changed=$2 changed_anyway=$2
	case $1 in
	skipped) skipped=1 ;;
	failed) detail="on its delegate${4:+$NL$4}" && fail "$3" ;;
	aborted) detail="on its delegate${4:+$NL$4}" && raise "$3" ;;
	esac
}

# throttled LIMIT COMMAND...
throttled() {
	[ -z "$rollout_pipe" ] || ask_rollout throttle "$1 $task_place"
	shift
	"$@"
	set -- $?
	if [ "$rollout_pipe" ]; then
		if [ "$task_errors" ] && [ -z "${ignore_errors-}${rescuing-}" ]; then announce unthrottle failed; else announce unthrottle; fi
	fi
	return "$1"
}

# throttled_flush COMMAND...
# A host whose handler has failed keeps its turn until it ends, so that no other takes one meanwhile.
throttled_flush() {
	local flush_throttled="$rollout_pipe"
	"$@"
	set -- $?
	[ "$1" = 0 ] || [ "$rescuing" ] || return "$1"
	[ -z "$rollout_pipe" ] || [ "$seeking" ] || announce flushed
	return "$1"
}

# send_value VALUE
# It belongs to the next request.
send_value() {
	printf '%s value\n%s\n' "$event_mark" "$1"
}

# ask_rollout EVENT TEXT
# Sets $r to the reply, and $rollout_reason to why it is a failure, if it is one.
ask_rollout() {
	announce "$@"
	# Open for writing too, the pipe does not wait for a writer, which may be gone. Only exec leaves bash no copy of that end.
	{ command exec 3<>"$rollout_pipe" && command exec 4<"$rollout_pipe" && exec 3<&- && read_reply <&4; } || leave_for_rollout 'the last one was cut off'
	exec 4<&-
}

read_reply() {
	local IFS=' ' word size
	read -r size word rollout_reason || return
	[ "$word" != stop ] || leave_for_rollout "$rollout_reason"
	r=
	[ "$size" != 0 ] || return 0
	r=$(head -c "$size")
	case $r in *"$NL.") r=${r%"$NL."} && r=${r#=} ;; *) return 1 ;; esac
}

# require_rollout NEED
require_rollout() {
	[ "$rollout_pipe" ] || leave_for_rollout "$1"
}

# leave_for_rollout NEED
# Ends the run as a kill would: the next starts from the top, and does the work that is owed.
leave_for_rollout() {
	[ "$count_failed" = 0 ] || finish
	set -- "waiting for rolec rollout${ROLEC_BUNDLE:+ --bundle $ROLEC_BUNDLE}, at $task_name: $1"
	printf '%s\n' "$1"
	[ "$dry_run" ] || #if apply
		printf '%s\n' "$1" >"$state/last-run"
	locked= #if apply
	finish 4
}

# Comes before a value is handed over that tells of changes. Its readers may fail or be cut off before
# they have acted, so each change is marked, and outlasts its play until a rollout has succeeded.
keep_for_readers() {
	local seen
	for seen in $unanswered; do
		[ -z "$dry_run" ] || break #if apply
		require_rollout 'other hosts must learn that it has changed'
		mark_change "$seen/published" #if apply
	done
}

# Is all that --settle does.
settle_published() {
	local mark
	set +f
	set -f -- "$journal"/changes/*/published
	for mark; do
		[ -e "$mark" ] || continue
		find_waiting "${mark%/*}"
		if [ "$partial" ] && [ "$r" ]; then rm -f "$mark"; else discard "${mark%/*}"; fi
	done
	close_journal
	rm -rf "$work"
	exit 0
}
