# shellcheck shell=sh
# Programs that outlive a killed script. $state/programs has a line for the script,
# and then one for each program that it starts: its identity, and its task. A lock
# that programs inherited would not do, as their daemons would keep it for ever.

# Takes the lock that descriptor 9 is open on, and waits for what an earlier run has left.
take_lock() {
	read -r this_boot </proc/sys/kernel/random/boot_id
	#if apply
	if ! flock -n 9; then
		# The subshells of a script that is gone may still hold it. A boot just tries again.
		read -r r <"$state/programs" && ! is_running "$r" && await_leftovers && flock -n 9 || return
	fi
	#end
	flock -n 9 || return #if !apply
	await_leftovers
	true >"$state/programs"
	note_process || : #if apply
} 2>/dev/null

await_leftovers() {
	local leftover task_name
	while read -r leftover task_name; do
		is_running "$leftover" || continue
		printf 'waiting for process %s, which a killed run has left: %s\n' "${leftover%%/*}" "$task_name"
		while is_running "$leftover"; do sleep 0.1; done
	done <"$state/programs"
}

# Has the next run wait for this process, and for the program that replaces it.
note_process() {
	return 0 #if errand
	[ -z "$dry_run" ] || return 0 #if apply
	identify_process self && printf '%s\n' "$r $task_name" >>"$state/programs"
} 2>/dev/null

# identify_process PID|self
# Answers PID/START/BOOT, which no other process ever has. Is false for one that has ended.
identify_process() {
	local IFS=' '
	read -r r <"/proc/$1/stat" || return
	set -- "${r%% *}" "${r#*) }"
	# The name, in brackets, may itself have brackets. To look from the end is slow.
	case $2 in *')'*) set -- "$1" "${r##*)}" ;; esac #if apply
	# shellcheck disable=SC2086
	set -- "$1" $2
	r=$1/${21}/$this_boot
	[ "$2" != Z ]
} 2>/dev/null

# is_running IDENTITY
is_running() {
	identify_process "${1%%/*}" && [ "$r" = "$1" ]
}
