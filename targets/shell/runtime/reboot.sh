# shellcheck shell=sh
# A reboot. Its task is entered once to stop the run, and again by each run that resumes.
# The run's place lasts until the task ends, and has a folder "reboot" with:
#
#   boot-time   what the task's command printed before the reboot
#   began       when the reboot was asked for, and in which of the kernel's boots
#
# For rolec rollout and the resume unit, which keep their files there too, $state/reboot is a link to it.

# reboot_machine line= [notice=] folders=LIST boot_time=LINE test=LINE [settle=] timeout= [connect=]
#     [rebooted=VARIABLE] [elapsed=VARIABLE]
reboot_machine() {
	local line= notice= folders= boot_time= test= settle=0 timeout= connect=0 rebooted= elapsed= "$@"
	# As in Ansible, its commands do not get the task's environment.
	local environment= #if with_env
	local own="$place/reboot" program began began_in status
	store "$rebooted" '' #if reboot_machine.rebooted
	store "$elapsed" 0 #if reboot_machine.elapsed
	changing || { store "$rebooted" 1 && return; }
	#if apply
	[ ! -e "$state/reboot/environment" ] || [ "$state/reboot" -ef "$own" ] || fail "$resume_unit waits to resume another run: let that reboot first" || return
	#end
	[ "$resumed" = reboot ] && [ -e "$own/boot-time" ] || stop_for_reboot || return
	link_reboot #if apply
	began=$(date +%s) began_in=
	[ ! -e "$own/began" ] || read -r began began_in <"$own/began"
	has_rebooted || await_reboot
	status=$?
	#if apply
	trap 'die interrupted' HUP INT TERM
	# The unit disables itself before it resumes, and must keep its file until it has ended.
	[ ! -e "$own/resume.sh" ] || ! systemctl -q is-enabled "$resume_unit" 2>/dev/null || remove_resume_unit
	#end
	if [ "$status" = 0 ]; then
		store "$rebooted" 1 #if reboot_machine.rebooted
		since_reboot
		[ "$r" -ge "$settle" ] || sleep $((settle - r))
		keep_trying "$timeout" 'post-reboot test command' try /bin/sh -c "$test"
		status=$?
	elif [ "$began_in" = "$(cat /proc/sys/kernel/random/boot_id)" ]; then
		# The machine has not gone down, so a later attempt can ask again with no risk of a loop.
		rm -f "$own/began"
	fi
	since_reboot && store "$elapsed" "$r" #if reboot_machine.elapsed
	discard "$place" && rm -f "$state/reboot" #if apply
	return "$status"
}

stop_for_reboot() {
	local before
	[ "$script_path" ] || fail 'this script is not a file, so it could not go on after the reboot: save it, and run that' || return #if apply
	find_reboot_program || return
	read_boot_time || fail "failed to get host boot time info: $(cat "$work/complaints")" || return
	before=$r
	stop_here reboot "$task_name"
	{ mkdir -m 700 "$own" && sync "$place"; } || unwritable
	note_of_reboot boot-time "$before"
	#if apply
	[ "$attended" ] || return 0
	link_reboot
	announce reboot "$((settle + timeout)) $connect"
	leave_for_reboot
	#end
}

# note_of_reboot FILE LINE
note_of_reboot() {
	{ printf '%s\n' "$2" >"$own/new" && sync "$own/new" && mv "$own/new" "$own/$1" && sync "$own"; } || unwritable
}

link_reboot() {
	[ "$state/reboot" -ef "$own" ] || { ln -sfn "${own#"$state"/}" "$state/reboot" && sync "$state"; } || unwritable
}

# Sets $program to the path of the first word of $line. As in Ansible, the PATH does not count.
find_reboot_program() {
	local IFS="$US" folder
	program=${line%%[[:space:]]*}
	case $program in /*) return ;; esac
	for folder in $folders; do
		[ ! -f "$folder/$program" ] || { program=$folder/$program && return; }
	done
	fail "Unable to find command \"$program\" in search paths"
}

read_boot_time() {
	r=$(launch /bin/sh -c "$boot_time" 2>"$work/complaints")
}

has_rebooted() {
	read_boot_time && [ "$r" ] && [ "$r" != "$(cat "$own/boot-time")" ]
}

# Asks for the reboot unless that was done, and waits for it to end this script.
await_reboot() {
	[ "$began_in" ] || ask_for_reboot || return
	trap leave_for_reboot HUP INT TERM #if apply
	store "$rebooted" 1 #if reboot_machine.rebooted
	since_reboot
	keep_trying $((settle + timeout - r)) 'last boot time check' has_rebooted
}

ask_for_reboot() {
	find_reboot_program || return
	[ "$attended" ] || arrange_resumption || return #if apply
	read -r began_in </proc/sys/kernel/random/boot_id
	note_of_reboot began "$began $began_in"
	trap leave_for_reboot HUP INT TERM #if apply
	printf 'rebooting, at %s\n' "$task_name" #if !apply
	(launch /bin/sh -c "\"\$0\" ${line#"${line%%[[:space:]]*}"}" "$program" "$notice") >"$work/complaints" 2>&1
	# A signal that ends the command is the reboot's own.
	case $? in 0 | 129 | 137 | 143) ;; *) fail "Reboot command failed. Error was: '$(cat "$work/complaints")'" || return ;; esac
	[ "$attended" ] || leave_for_reboot #if apply
}

# Answers with the seconds since $began. A machine may come back with its clock behind.
since_reboot() {
	r=$(($(date +%s) - began))
	[ "$r" -ge 0 ] || r=0
}

# keep_trying SECONDS WHAT COMMAND...
keep_trying() {
	local deadline=$(($(date +%s) + $1)) what="$2"
	shift 2
	message=
	until "$@"; do
		if [ "$(date +%s)" -ge "$deadline" ]; then
			detail=$message
			fail "Timed out waiting for $what (timeout=$timeout)"
			return
		fi
		sleep 1
	done
	message=
}

# Ends the run, and keeps its place.
leave_for_reboot() {
	trap '' HUP INT TERM PIPE
	r='go on with --attended --resume, before the reboot and after it'
	[ ! -e "$own/environment" ] || r="$resume_unit goes on after it"
	printf 'waiting for a reboot, at %s: %s\n' "$task_name" "$r" >"$state/last-run"
	cat "$state/last-run"
	locked=
	finish 3
}

# Is for the start of a run. By its reboot, the script may have been replaced or removed.
keep_script() {
	[ -z "$script_path" ] || { cp "$script_path" "$work/apply.sh" && script_path=$work/apply.sh; } || unwritable
}

# Has the next boot run resume.sh, with all that this run has from its caller.
arrange_resumption() {
	local unaided='so it could not go on after the reboot'
	[ -d /run/systemd/system ] || fail "systemd is not running here, $unaided: use --attended, or rolec rollout" || return
	case $state in *[\"\'\\%\$"$NL"]*) fail "a unit cannot name the state folder, $unaided: choose a plainer ROLEC_STATE_DIR" || return ;; esac
	[ "$(stat -f -c %T "$state")" != tmpfs ] || fail "$state is in memory, $unaided: set ROLEC_STATE_DIR to a folder on a disk" || return
	! systemctl -q is-enabled "$resume_unit" 2>/dev/null || grep -qF "\"$state/reboot\"" "$resume_unit_file" ||
		fail "$resume_unit waits to resume a run of another state folder: let that reboot first" || return
	detail=$(write_resume_files 2>&1 && systemctl enable "$resume_unit" 2>&1 && sync "$resume_unit_file" "${resume_unit_file%/*}" 2>&1) ||
		fail "cannot set up $resume_unit, $unaided" || return
	detail=
	[ -z "${ROLEC_BUNDLE-}" ] || echo "the bundle must be at $ROLEC_BUNDLE after the reboot; if it is not, put it there and run install.sh with --resume"
}

# Is for a subshell. The two files in /etc are written in place, which gives them their SELinux labels.
write_resume_files() {
	local mask
	mask=$(umask)
	mask=$outer_umask #if umask
	umask 077
	unset LC_ALL ROLEC_SECRETS
	[ -z "$outer_locale" ] || export LC_ALL="$outer_locale"
	export ROLEC_STATE_DIR="$state"
	#if require_secrets
	export ROLEC_SECRETS="$own/secrets"
	cp "$work/delivery" "$own/secrets" && sync "$own/secrets" || return
	#end
	# install.sh makes its own anew.
	[ -z "${ROLEC_BUNDLE-}" ] || unset APT_CONFIG
	{ echo "umask $mask; set -- ${only_play:+--play $only_play}" && awk "$exports_awk"; } >"$own/environment" && cp "$script_path" "$own/apply.sh" && printf %s "$resume_script" >"$own/resume.sh" &&
		umask 022 && printf %s "$resume_session_text" >"$resume_session" &&
		printf '%s\n[Unit]\nRequiresMountsFor="%s"\n[Service]\nEnvironment=ROLEC_REBOOT="%s"\n' "$resume_unit_text" "$state" "$state/reboot" >"$resume_unit_file" &&
		sync "$own/environment" "$own/apply.sh" "$own/resume.sh" "$own" "$resume_session"
}

remove_resume_unit() {
	systemctl disable "$resume_unit" >/dev/null 2>&1
	rm -f "$resume_unit_file" "$resume_session"
}

# Clears away what was for a reboot whose place has since been dropped.
forget_reboot() {
	[ -L "$state/reboot" ] && [ ! -e "$state/reboot" ] || return 0
	! grep -qsF "\"$state/reboot\"" "$resume_unit_file" || remove_resume_unit
	rm -f "$state/reboot"
}
