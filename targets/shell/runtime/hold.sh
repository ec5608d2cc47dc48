# shellcheck shell=sh
# --stage and --resume, which only apply.sh has. A staged run notes, for each
# task, its status and the variables that have changed. To resume is to walk the
# plays again with those notes in place of the tasks, so no task runs twice.

HELD='staged, and waiting for --resume'

# A run can go on only from the same script and plays, before any reboot.
identify_run() {
	[ "$staging$resuming" ] || return 0
	[ -f "$0" ] || die '--stage and --resume need this script to be a file'
	run_identity="$(sha256sum <"$0") $(cat /proc/sys/kernel/random/boot_id 2>/dev/null) $only_play"
}

# Takes up the staged run, or else discards it.
open_held_run() {
	local held="$state/held" identity= last=
	[ ! -s "$state/last-run" ] || read -r last <"$state/last-run"
	shelve_later_plays
	[ ! -s "$held/identity" ] || identity=$(cat "$held/identity")
	if [ "$staging$resuming" ] && [ "$identity" = "$run_identity" ]; then
		[ -z "$resuming" ] || [ ! -e "$held/complete" ] || finish
		if [ "$last" = "$HELD" ]; then
			[ "$pruning" ] || [ ! -e "$held/prune" ] || read -r pruning <"$held/prune"
			return 0
		fi
	fi
	[ -z "$resuming" ] || die 'this script has staged nothing here, for these plays and since the last boot: run it without --resume'
	[ "$last" != "$HELD" ] || [ ! -e "$held" ] || warn_of_dropped_run
	[ ! -e "$held" ] || rm -rf "$held"
	[ -z "$staging" ] || { mkdir -m 700 "$held" && printf '%s\n' "$run_identity" >"$held/identity"; } || die "cannot write to $state"
}

# A rollout that is run again stages the earlier plays first. A later play that
# waits keeps its place meanwhile, in held-NUMBER, and gets it back in its turn.
shelve_later_plays() {
	local shelf
	if [ "$last" = "$HELD" ] && [ "$staging" ] && is_later_play "$held"; then
		mv -T "$held" "$held-$r" || die "cannot write to $state"
	fi
	set +f
	set -f -- "$held"-*
	for shelf; do
		if [ ! -e "$shelf" ] || is_later_play "$shelf"; then
			continue
		elif [ "$staging$resuming" ] && [ "$(cat "$shelf/identity" 2>/dev/null)" = "$run_identity" ]; then
			{ rm -rf "$held" && mv "$shelf" "$held"; } || die "cannot write to $state"
			last=$HELD
		elif [ -z "$resuming" ]; then
			warn_of_dropped_run
			rm -rf "$shelf"
		fi
	done
}

# is_later_play FOLDER
# Sets $r to the play that this script has staged there since the last boot.
is_later_play() {
	[ "$staging$resuming" ] && [ "$only_play" ] && [ -s "$1/identity" ] && read -r r <"$1/identity" || return 1
	[ "${r% *}" = "${run_identity% *}" ] && r=${r##* } && [ "$r" -gt "$only_play" ]
}

warn_of_dropped_run() {
	echo 'warning: a staged run is dropped: its handlers stay owed, but "when: result.changed" no longer sees its changes' >&2
}

# Ends a run that has reached the end of its plays.
close_held_run() {
	[ "$staging$resuming" ] || return 0
	rm -rf "$state/held"
	[ -z "$staging" ] || [ "$count_failed" != 0 ] ||
		{ mkdir -m 700 "$state/held" && printf '%s\n' "$run_identity" >"$state/held/identity" && true >"$state/held/complete"; } ||
		die "cannot write to $state"
}

# hold WHAT
# Ends a staged run before something that restarts.
hold() {
	[ "$staging" ] || return 0
	[ "$count_failed" = 0 ] || finish
	{ echo "$pruning" >"$state/held/prune" && echo "$HELD" >"$state/last-run"; } || die "cannot write to $state"
	announce held
	printf 'staged up to %s: go on with --resume\n' "$1"
	locked=
	finish
}

# Tells whether the staged run has already done the next task.
is_replaying() {
	[ "$staging$resuming" ] && [ -z "$task_unnoted" ] && [ -e "$state/held/$((count_tasks + 1))" ]
}

# Under --stage, saves the result of a task and the variables that it changed.
note_task() {
	[ "$staging" ] && [ -z "$task_unnoted" ] || return 0
	local IFS=' ' variable now before note="$state/held/$((count_tasks += 1))"
	for variable in owed $variables; do
		eval "now=\$$variable before=\${held_$variable-}"
		[ "$now" != "$before" ] || continue
		printf %s "$now" >"$note.$variable" || die "cannot write to $state"
		store "held_$variable" "$now"
	done
	printf '%s %s\n' "$task_result" "$task_place" >"$note" || die "cannot write to $state"
}

# Stands in for a task that the staged run has done.
replay_task() {
	local IFS=' ' variable result place note="$state/held/$((count_tasks += 1))"
	read -r result place <"$note"
	[ "$place" = "$task_place" ] || die 'the plays now take another way than when they were staged: run this without --resume'
	for variable in owed $variables; do
		if [ -e "$note.$variable" ]; then
			r=$(cat "$note.$variable" && echo .) || die "cannot read $note.$variable"
			store "held_$variable" "${r%.}"
		fi
		eval "$variable=\${held_$variable-}"
	done
	[ "$result" != rescued ]
}

# announce EVENT [TEXT]
# Under --mark, prints a line for the program that runs this script.
announce() {
	[ -z "$event_mark" ] || printf '%s %s %s\n' "$event_mark" "$1" "${2-}"
}
