# shellcheck shell=sh
# Time limits. The call runs in a subshell, which can be ended at any point as a
# run can, and which hands back the variables that it has changed. $limit_box
# starts the names of the files in which it does so.

# time_limit SECONDS fail|raise MESSAGE COMMAND...
time_limit() {
	local limit_seconds="$1" limit_reaction="$2" limit_message="$3" limit_box limit_exit limit_status= limit_names= limit_name
	shift 3
	identify_process self && [ "${r%%/*}" = $$ ] || raise 'a time limit needs /proc' || return
	scratch
	limit_box=$r
	(work_against_clock "$@") 2>"$limit_box.err"
	limit_exit=$?
	if [ -s "$limit_box.end" ]; then
		read -r limit_status limit_names <"$limit_box.end"
	elif [ -e "$limit_box.late" ]; then
		# It had to be killed, and has not said how many paths it has taken from scratch.
		limit_status=late count_scratch=$((count_scratch + 1000000))
	fi
	for limit_name in $limit_names; do
		r=$(cat "$limit_box.is.$limit_name" && echo .) || die "cannot read $work"
		store "$limit_name" "${r%.}"
	done
	if [ "$limit_status" = late ]; then
		end_survey #if survey
		discard_staged #if stage
		restore_service_policy #if apt_packages.policy
		"$limit_reaction" "$limit_message"
		return
	fi
	[ ! -s "$limit_box.err" ] || cat "$limit_box.err" >&2
	[ -z "$limit_status" ] || return "$limit_status"
	# The call has ended the run, as --stage does, or else it was killed.
	[ "$limit_exit" -gt 128 ] || exit "$limit_exit"
	die "the task was killed: $task_name"
}

# work_against_clock COMMAND...
# Is that subshell. When time is up, the trap keeps it from starting anything more.
work_against_clock() {
	local limit_worker limit_watcher
	note_process
	identify_process self
	limit_worker=$r
	list_variables
	for limit_name in $limit_names; do eval "was_$limit_name=\${$limit_name-}"; done
	trap 'hand_back late; wait "$limit_watcher"; exit' ALRM
	watch_clock >/dev/null 2>&1 &
	limit_watcher=$!
	"$@"
	limit_status=$?
	trap : ALRM
	{
		kill -KILL "$limit_watcher"
		wait "$limit_watcher"
	} 2>/dev/null
	list_variables
	hand_back "$limit_status"
}

# Sets $limit_names. A line of a value may add one that is not set, which does no harm.
list_variables() {
	limit_names=$(set | sed -n 's/^\([a-z][a-z0-9_]*\)=.*/\1/p') || die 'cannot run sed'
}

# hand_back STATUS|late
hand_back() {
	local IFS="$NL" limit_now limit_before limit_changed=
	for limit_name in $limit_names; do
		case $1:$limit_name in
		*:limit_* | *:was_* | *:r) continue ;;
		# A call that is cut short has no result, and its own locals may hide other variables. These are what "changing" sets.
		late:task_* | late:count_* | late:change | late:made | late:journal_opened) ;;
		late:*) continue ;;
		esac
		eval "limit_now=\${$limit_name-} limit_before=\${was_$limit_name-}"
		[ "$limit_now" != "$limit_before" ] || continue
		printf %s "$limit_now" >"$limit_box.is.$limit_name" || die "cannot write to $work"
		limit_changed="$limit_changed $limit_name"
	done
	echo "$1$limit_changed" >"$limit_box.end" || die "cannot write to $work"
}

# Ends the worker's programs when time is up: politely, and after five seconds by force.
# A daemon has left its parent, and so is not among them.
watch_clock() {
	local doomed= watcher
	note_process
	while [ $((limit_seconds -= 1)) -ge 0 ]; do
		sleep 1
		is_running "$limit_worker" || return
	done
	identify_process self
	watcher=$r
	true >"$limit_box.late"
	kill -ALRM "${limit_worker%%/*}"
	freeze_doomed
	signal_doomed TERM
	signal_doomed CONT
	if ! happens_soon are_doomed_gone; then
		freeze_doomed
		signal_doomed KILL
		happens_soon are_doomed_gone
	fi
	# The worker may be reading a pipe that a daemon holds open.
	happens_soon test -s "$limit_box.end" || kill -KILL "${limit_worker%%/*}"
}

# Adds the worker's descendants to $doomed, and stops each, so that it starts no other unseen.
freeze_doomed() {
	local process parents found=1
	while [ "$found" ]; do
		found= parents=${limit_worker%%/*}
		for process in $doomed; do
			! is_running "$process" || parents="$parents|${process%%/*}"
		done
		set +f
		set -f -- /proc/[0-9]*/status
		# shellcheck disable=SC2013
		for process in $(grep -lsE "^PPid:[[:space:]]*($parents)\$" "$@"); do
			process=${process%/*}
			identify_process "${process##*/}" || continue
			case " $watcher $doomed " in *" $r "*) continue ;; esac
			kill -STOP "${r%%/*}"
			doomed="$doomed $r" found=1
		done
	done
}

# signal_doomed SIGNAL
signal_doomed() {
	local process
	for process in $doomed; do
		! is_running "$process" || kill "-$1" "${process%%/*}"
	done
}

are_doomed_gone() {
	local process
	for process in $doomed; do
		! is_running "$process" || return 1
	done
}

# happens_soon COMMAND...
# Gives it five seconds to succeed.
happens_soon() {
	local tries=100
	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] || return 1
		sleep 0.05
	done
}
