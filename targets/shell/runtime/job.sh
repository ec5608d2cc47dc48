# shellcheck shell=sh
# Commands that run on their own. Each job has a private folder in $state/jobs:
#
#   lock               is held for as long as the job runs
#   began              is written then, and has KEEP_LINE_ENDS,SECRET
#   output output.err  are what it prints
#   outcome            is written when it ends, and has STATUS,CHANGED,SKIPPED
#   late               says that it was killed at its limit instead
#   summary failure    say why a command was not started

# start_job SECONDS VARIABLE COMMAND...
# The command is a "run" with job=1. As in Ansible, this is a change whatever that finds.
start_job() {
	local job_limit="$1" job_folder="$state/jobs" job_rc job_stdout job_summary
	[ -z "$dry_run" ] || job_folder=$work/jobs #if apply
	job_folder=$(umask 077 && mkdir -p "$job_folder" && mktemp -d "$job_folder/jXXXXXXXXXX") || raise "cannot write to $state" || return
	store "$2" "${job_folder##*/}"
	shift 2
	if "$@"; then message=; fi
	[ -z "$settled" ] || return 1
	[ -e "$job_folder/began" ] || record_unstarted || raise "cannot write to $state" || return
	skipped= message= detail=
	changing || :
}

# Gives a job the result of a command that was left out, or could not be started.
record_unstarted() {
	[ -z "$message" ] || changed=
	printf %s "$job_stdout" >"$job_folder/output" &&
		true >"$job_folder/output.err" &&
		printf %s "$job_summary" >"$job_folder/summary" &&
		printf %s "$message" >"$job_folder/failure" &&
		echo "$job_rc,$changed,$skipped" >"$job_folder/outcome"
}

# detach PROGRAM ARG...
# Is how "run" ends for a job. The job has no descriptor of the script's, so it
# holds neither the lock nor an SSH session.
detach() {
	local output="$job_folder/output" secret=
	was_started "$1" || return
	secret=$no_log #if task.no_log
	secret=$secret$task_secret #if task.task_secret
	mkfifo "$output.pipe" "$output.err.pipe" || raise "cannot write to $state" || return
	[ -z "$become_user" ] || lend "$output.pipe" "$output.err.pipe" #if become
	echo "$keep_line_ends,$secret" >"$job_folder/began" || raise "cannot write to $state" || return
	# This ends once the supervisor has opened its files, so that a cleanup can no longer keep the job from starting.
	r=$(
		exec 8>"$job_folder/lock" <"$input" 2>&1
		detaching=1
		flock 8 && launch_command "$@"
	)
	[ "$r" = started ] || raise "cannot start the job: $r"
}

# The program that waits for a job. Its arguments are FOLDER SECONDS PROGRAM ARG...
# It leads a process group, which the job's daemons leave. As those may hold
# the pipes open, the readers get only a second to finish.
# shellcheck disable=SC2016
SUPERVISOR='
	folder=$1 left=$2 tries=100
	shift 2
	cat <"$folder/output.pipe" >"$folder/output" 2>/dev/null 8>&- &
	first=$!
	cat <"$folder/output.err.pipe" >"$folder/output.err" 2>/dev/null 8>&- &
	second=$!
	exec 3>"$folder/output.pipe" 4>"$folder/output.err.pipe"
	trap : PIPE
	echo started
	exec >/dev/null 2>&1
	{
		while [ $((left -= 1)) -ge 0 ]; do sleep 1; done
		true >"$folder/late"
		kill -KILL 0
	} 3>&- 4>&- 8>&- &
	timer=$!
	(exec "$@" >&3 2>&4 3>&- 4>&- 8>&-)
	status=$?
	exec 3>&- 4>&-
	kill -KILL $timer
	echo "$status,1," >"$folder/outcome"
	while { kill -0 $first || kill -0 $second; } && [ $((tries -= 1)) -gt 0 ]; do sleep 0.01; done'

# job_status id= [forget=1] [ended=VARIABLE] [ran=VARIABLE] [rc=VARIABLE] [stdout=VARIABLE]
#     [stderr=VARIABLE] [summary=VARIABLE] [times=VARIABLE]
job_status() {
	local id= forget= ended= ran= rc= stdout= stderr= summary= times= folder "$@"
	store "$ended" 1
	store "$ran" ''
	store "$stdout" ''
	store "$stderr" ''
	folder=$state/jobs/$id
	[ -z "$dry_run" ] || [ -d "$folder" ] || folder=$work/jobs/$id #if apply
	case $id in '' | *[!0-9A-Za-z]*) folder= ;; esac
	[ -d "$folder" ] || fail 'could not find job' || return
	#if job_status.forget
	if [ "$forget" ]; then
		store "$ended" ''
		[ -z "$dry_run" ] || [ "$folder" = "$work/jobs/$id" ] || return 0 #if apply
		# Under its own name, a job that is ending could add a file meanwhile.
		mv "$folder" "$folder.gone" || fail "cannot delete $folder" || return
		rm -rf "$folder.gone"
		return 0
	fi
	#end
	if [ -e "$folder/lock" ] && ! flock -sn 8 8<"$folder/lock"; then
		store "$ended" ''
	elif [ -s "$folder/outcome" ]; then
		report_job
	elif [ -e "$folder/late" ]; then
		fail 'Timeout exceeded'
	else
		fail 'the job was killed before it ended, as by a reboot'
	fi
}

# Makes the result of a job that of the call.
report_job() {
	local status has_changed keep_line_ends= secret= end_mark= began
	IFS=, read -r status has_changed skipped <"$folder/outcome"
	store "$ran" 1
	store "$rc" "$status"
	store "$summary" ''
	store "$times" ''
	if [ -e "$folder/began" ]; then
		IFS=, read -r keep_line_ends secret <"$folder/began"
		#if job_status.times
		read_clock "$folder/began"
		began=$r
		keep_times "$folder/outcome"
		#end
	else
		keep_output "$summary" "$folder/summary" || return
	fi
	keep_output "$stdout" "$folder/output" || return
	keep_output "$stderr" "$folder/output.err" || return
	if [ -s "$folder/failure" ]; then
		store "$times" unstarted
		fail "$(cat "$folder/failure")"
		return
	fi
	[ -z "$has_changed" ] || changing
	changed_anyway=$changed
	[ "$status" != 0 ] || return 0
	if [ "$secret" ]; then
		detail="exit status $status${NL}the output is hidden, as the job holds a secret"
	else
		detail=$(echo "exit status $status" && cat "$folder/output" "$folder/output.err" | tail -n 20 | tr -d '\000')
	fi
	fail 'non-zero return code'
}
