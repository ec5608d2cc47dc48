# shellcheck shell=sh

# run [chdir=] [stdin=] [creates=] [removes=] [observes=1] [keep_line_ends=1]
#     [ignores_env=1] [foreseen=1] [job=1] [script=1 content=]
#     [rc=VARIABLE] [stdout=VARIABLE] [stderr=VARIABLE] [summary=VARIABLE] [times=VARIABLE] -- PROGRAM ARG...
# Output ends up in files, since a daemon that the program starts may never close it.
run() {
	local chdir= stdin= creates= removes= observes= foreseen= keep_line_ends= rc= stdout= stderr= input=/dev/null output status
	local ignores_env= script= content= encoded= #if run.ignores_env run.script
	local stocked= #if run.stocked
	local job= #if run.job
	local summary= #if run.summary
	local times= began= #if run.times
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
	[ -z "$ignores_env" ] || local environment= #if run.ignores_env
	store "$rc" 0 #if run.rc
	store "$stdout" '' #if run.stdout
	store "$stderr" '' #if run.stderr
	store "$summary" '' #if run.summary
	store "$times" '' #if run.times
	#if run.chdir
	case $chdir in '' | /*) ;; *) chdir=./$chdir ;; esac
	if ! can_enter "${chdir:-.}"; then
		store "$rc" 1
		detail=$chdir
		fail 'Unable to change directory before execution.'
		return
	fi
	#end
	#if run.creates
	if [ "$creates" ] && glob_matches "$creates" "$chdir"; then
		store "$stdout" "skipped, since $creates exists"
		explain_skip "$creates" exists creates #if run.summary
		skipped=$script #if run.script
		return
	fi
	#end
	#if run.removes
	if [ "$removes" ] && ! glob_matches "$removes" "$chdir"; then
		store "$stdout" "skipped, since $removes does not exist"
		explain_skip "$removes" 'does not exist' removes #if run.summary
		skipped=$script #if run.script
		return
	fi
	#end
	#if check
	if [ "$check" ] && [ -z "$observes" ]; then
		if [ "$creates$removes$foreseen" ]; then changed=1; else skipped=1; fi
		#if run.summary
		store "$summary" 'Command would have run if not in check mode'
		[ -z "$script" ] || store "$summary" 'Check mode is not supported for this task.' #if run.script
		#end
		return
	fi
	#end
	[ $# -gt 0 ] || fail 'no command given' || return
	[ "$observes" ] || changing
	#if run.script
	if [ "$script" ]; then
		write_script || return
		set -- "$@" "$script"
	fi
	#end
	scratch
	output=$r
	#if run.stdin
	input=$output.in
	printf %s "$stdin" >"$input" || fail "cannot write $input" || return
	#end
	#if run.job
	if [ "$job" ]; then
		detach "$@"
		return
	fi
	#end
	#if run.times
	if [ "$times" ]; then
		read_clock
		began=$r
		store "$times" unstarted
	fi
	#end
	#if run.stdout run.stderr
	local end_mark="rolec-$$-$count_scratch-end"
	if [ "$stdout$stderr" ]; then
		status=$(run_piped "$@") || raise "cannot keep the command's output in $work" || return
	else
		run_to_files "$@"
	fi
	#end
	run_to_files "$@" #if !run_piped
	[ -z "$script" ] || (launch rm -f "$script") #if run.script
	#if apply failed_when run.rc run.times
	case $status in 126 | 127) was_started "$1" || return ;; esac
	#end
	[ -z "$times" ] || keep_times #if run.times
	changed_anyway=$changed
	store "$rc" "$status" #if run.rc
	keep_output "$stdout" "$output" || return #if run.stdout
	keep_output "$stderr" "$output.err" || return #if run.stderr
	[ -z "$observes" ] || [ -z "$rc" ] || return 0 #if run.observes
	[ "$status" != 0 ] || return 0
	detail=$(echo "exit status $status" && cat "$output" "$output.err" | tail -n 20 | tr -d '\000')
	detail=$(printf %s "$detail" | sed "s/$end_mark//g") #if run_piped
	fail 'non-zero return code'
}

# can_enter FOLDER
can_enter() {
	[ -z "$become_user" ] || (launch test -x "$1") || return #if become
	[ -d "$1" ]
}

# explain_skip PATTERN 'exists'|'does not exist' OPTION
explain_skip() {
	store "$summary" "Did not run command since '$1' $2"
	[ -z "$check" ] || store "$summary" "Would not run command since '$1' $2" #if check
	[ -z "$script" ] || store "$summary" "$1 $2, matching $3 option" #if run.script
}

# read_clock [FILE]
# Answers with the microseconds since 1970, a blank, and the local time as Python
# prints it: now, or when the file was written. BusyBox may not know %N, and the
# fraction is then 0.
read_clock() {
	local micro
	r=$(date ${1:+-r "$1"} '+%s.%N.%F %T')
	micro=${r#*.}
	micro=${micro%%.*}
	case $micro in '' | *[!0-9]*) micro=000000000 ;; esac
	r="${r%%.*}${micro%???} ${r##*.}.${micro%???}"
	r=${r%.000000}
}

# keep_times [FILE]
# Stores the times of a program that has run from $began to what read_clock says.
keep_times() {
	local ended micro seconds days
	read_clock "$@"
	ended=${r#* } micro=$((${r%% *} - ${began%% *}))
	[ "$micro" -ge 0 ] || micro=0
	seconds=$((micro / 1000000))
	case $((seconds / 86400)) in
	0) days= ;;
	1) days='1 day, ' ;;
	*) days="$((seconds / 86400)) days, " ;;
	esac
	r=$(printf %d:%02d:%02d.%06d $((seconds / 3600 % 24)) $((seconds / 60 % 60)) $((seconds % 60)) $((micro % 1000000)))
	store "$times" "$(rows start "${began#* }" end "$ended" delta "$days${r%.000000}")"
}

# run_to_files PROGRAM ARG...
run_to_files() {
	[ -z "$become_user" ] || { touch "$output" "$output.err" && lend "$output" "$output.err"; } #if become
	(launch_command "$@") <"$input" >"$output" 2>"$output.err"
	status=$?
}

# run_piped PROGRAM ARG...
# Prints the program's status, and is for a subshell. In a file, output would be
# lost whenever the program opened /dev/stdout or /dev/stderr anew.
run_piped() {
	local first second
	note_process
	mkfifo "$output.pipe" "$output.err.pipe" || return
	[ -z "$become_user" ] || lend "$output.pipe" "$output.err.pipe" || return #if become
	cat <"$output.pipe" >"$output" 2>/dev/null &
	first=$!
	cat <"$output.err.pipe" >"$output.err" 2>/dev/null &
	second=$!
	exec 3>"$output.pipe" 4>"$output.err.pipe"
	(launch_command "$@") <"$input" >&3 2>&4 3>&- 4>&-
	echo $?
	printf %s "$end_mark" >&3
	printf %s "$end_mark" >&4
	exec 3>&- 4>&-
	await_output "$first" "$output" && await_output "$second" "$output.err"
}

# await_output PID FILE
# Waits until a reader has ended or, as a daemon may keep it going, has passed the mark.
await_output() {
	while kill -0 "$1" 2>/dev/null; do
		! grep -qs "$end_mark" "$2" || return 0
		sleep 0.01
	done
	wait "$1"
}

# lend PATH...
# Lets the call's user open its standard streams by name.
lend() {
	[ "$input" = /dev/null ] || set -- "$@" "$input"
	chown "$become_uid" "$@"
}

# Launches a program with nothing of the runtime's in its environment.
launch_command() {
	unset LC_ALL
	[ -z "$outer_locale" ] || export LC_ALL="$outer_locale"
	exact_path=1 #if with_env
	[ -z "$chdir" ] || cd -P "$chdir" || exit #if run.chdir
	# Some shells would take this for an option of exec.
	case $1 in -*) exit 127 ;; esac
	launch "$@"
}

# was_started PROGRAM
# Tells a program's own status 126 or 127 from the shell's. For one that could
# not start, Ansible reports no change, and the error number as the status.
was_started() {
	(
		# shellcheck disable=SC2016
		launch_command /bin/sh -fc 'IFS=: error=2
			case $0 in */*) set -- "$0" ;; *) for folder in $PATH; do set -- "$@" "$folder/$0"; done ;; esac
			for path; do
				[ -f "$path" ] && [ -x "$path" ] && exit
				[ ! -e "$path" ] || error=13
			done
			exit $error' "$1"
	) && return
	store "$rc" $?
	detail="$1 is missing, or is not a program"
	[ "$observes" ] && [ "$rc" ] || fail 'Error executing command.'
}

# Makes $script the path of a program with the given content. The user's home
# is tried first, since /tmp is often mounted noexec.
write_script() {
	print_content >"$work/content" || fail "cannot write to $work" || return
	[ -z "$stocked" ] || { is_stocked "$stocked" && try cp "$stocked" "$work/content"; } || return #if run.stocked
	# shellcheck disable=SC2016
	script=$(launch /bin/sh -c 'path=$(mktemp ~/.rolec.XXXXXX 2>/dev/null || mktemp) &&
		cat >"$path" && chmod u+x "$path" && printf %s "$path"' <"$work/content") || fail 'cannot write the script to a temporary file'
}

# keep_output VARIABLE FILE
keep_output() {
	[ "$1" ] || return 0
	read_text "$2" || return
	r=${r%"$end_mark"*}
	while [ -z "$keep_line_ends" ]; do
		case $r in
		*["$CR$NL"]) r=${r%?} ;;
		*) break ;;
		esac
	done
	store "$1" "$r"
}

# glob_matches PATTERN [FOLDER]
glob_matches() {
	local IFS= match folder=
	case $1 in /*) ;; *) folder=${2:+$2/} ;; esac
	#if become
	if [ "$become_user" ]; then
		# shellcheck disable=SC2016
		(launch sh -c 'IFS=; for match in "$1"$2; do [ -e "$match" ] || [ -L "$match" ] && exit; done' sh "$folder" "$1")
		return
	fi
	#end
	set +f
	# shellcheck disable=SC2086
	set -f -- "$folder"$1
	for match; do
		if [ -e "$match" ] || [ -L "$match" ]; then return 0; fi
	done
	return 1
}
