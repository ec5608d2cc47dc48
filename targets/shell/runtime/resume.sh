# shellcheck shell=sh
# A run can stop at a step and go on from there: before a restart under --stage, and
# at a reboot. It leaves all its variables in the folder $place. To go on is to load
# them and walk the plays again, skipping every task while $seeking is set.

STAGED='staged, and waiting for --resume'

# What a run knows of its own changes. A second attempt from one place must not take these for its own.
PROGRESS='owed made answers passed seen_passes'

# What else a place holds, beside the variables of the tasks.
STOP='stop_reason stop_step stop_title stop_identity stop_failures stop_view count_failed pruning diffing'

# stop_here REASON [TITLE]
# Saves the place of the present task or handler. Once it is reached again, $resumed is the reason.
stop_here() {
	local IFS=' ' variable stop_reason="$1" stop_title="${2-}" stop_step="$task_step" stop_failures="$failed_parts" stop_view="$in_view"
	#if apply
	identify_run "$1"
	local stop_identity="$r"
	#end
	#if with_changes
	# Values that were recalled for the present task are not the run's own.
	for variable in $variables; do
		eval "local $variable=\"\${own_$variable-\$$variable}\""
	done
	#end
	open_journal places
	scratch
	set -- "$r"
	# shellcheck disable=SC2086
	save_values "$1" $STOP $PROGRESS $variables
	[ ! -e "$place" ] || discard "$place"
	{ mv "$1" "$place" && sync "$place" "$journal/places"; } || unwritable
}

# Loads the place, if there is one.
go_on() {
	[ -d "$place" ] || return 0
	load_values "$place" "$STOP $PROGRESS $variables"
	seeking=${stop_step:+1}
	#if apply
	# A run that fails from here on starts from the top. A reboot's task drops its place when it ends.
	[ "$stop_reason" = reboot ] || discard "$place"
	#end
	#if !apply
	# Each attempt starts here, since one from the top would reboot again.
	# shellcheck disable=SC2086
	(cd "$place" && rm -f $PROGRESS $change_flags) || unwritable
	#end
}

# has_arrived STEP
# Is false for the steps that a resumed run skips.
has_arrived() {
	[ "$seeking" ] || return 0
	[ "$1" = "$stop_step" ] || return 1
	seeking= resumed=$stop_reason
}

# identify_run REASON
# A run can go on only from the same script, and a staged one only before any reboot.
identify_run() {
	[ "$script_path" ] || die 'to stop and go on later, this script must be a file'
	r=$(sha256sum <"$script_path")
	[ "$1" != stage ] || r="$r $(cat /proc/sys/kernel/random/boot_id 2>/dev/null)"
}

# is_own_place FOLDER
is_own_place() {
	local stop_reason= stop_identity=
	[ -d "$1" ] || return 1
	load_values "$1" 'stop_reason stop_identity'
	identify_run "$stop_reason"
	[ "$r" = "$stop_identity" ]
}

# Acts on --stage and --resume, and drops the places that this run makes useless.
choose_place() {
	local asked_pruning="$pruning" asked_diffing="$diffing"
	[ -z "$staging$resuming" ] || identify_run stage
	if [ -z "$resuming" ]; then
		drop_places
	elif is_own_place "$place"; then
		go_on
		pruning=${asked_pruning:-$pruning} diffing=${asked_diffing:-$diffing}
	elif was_staged_whole; then
		finish
	else
		die 'this script has staged nothing here, for these plays and since the last boot, and awaits no reboot: run it without --resume'
	fi
}

# Staging keeps its own place, and those of later plays: a rollout that is run again stages the earlier plays first.
drop_places() {
	local other stop_title
	[ ! -e "$state/staged-whole" ] || rm -f "$state/staged-whole"
	set +f
	set -f -- "$journal"/places/*
	for other; do
		[ -d "$other" ] || continue
		#if exchange
		# Other hosts need all that this one hands over on its way.
		[ -z "$rollout_pipe" ] || { discard "$other" && continue; }
		#end
		if [ "$staging" ] && is_own_place "$other"; then
			case $only_play:${other##*/} in
			:all) continue ;;
			[0-9]*:[0-9]*) [ "${other##*/}" -lt "$only_play" ] || continue ;;
			esac
		fi
		echo 'warning: a run that was waiting for --resume is dropped: this one starts from the top, and does what that one owed' >&2
		discard "$other"
	done
	[ -d "$place" ] || return 0
	[ -z "$pruning" ] || save_values "$place" pruning
	load_values "$place" stop_title
	end_staging "$stop_title"
}

# hold TITLE
# Ends a staged run before something that restarts.
hold() {
	[ "$staging" ] || return 0
	[ "$count_failed" = 0 ] || finish
	stop_here stage "$1"
	end_staging "$1"
}

# end_staging TITLE
end_staging() {
	echo "$STAGED" >"$state/last-run" || unwritable
	announce held
	printf 'staged up to %s: go on with --resume\n' "$1"
	locked=
	finish
}

# Notes that --stage has met no restart, so that --resume has nothing to do.
note_staged_whole() {
	[ "$staging" ] && [ "$count_failed" = 0 ] || return 0
	identify_run stage
	echo "$r $only_play" >"$state/staged-whole" || unwritable
}

was_staged_whole() {
	identify_run stage
	[ "$(cat "$state/staged-whole" 2>/dev/null)" = "$r $only_play" ]
}
