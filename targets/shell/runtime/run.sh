# shellcheck shell=sh

# run [chdir=] [stdin=] [creates=] [removes=] [observes=1] [keep_line_ends=1]
#     [ignores_env=1] [foreseen=1] [script=1 content=]
#     [rc=VARIABLE] [stdout=VARIABLE] [stderr=VARIABLE] -- PROGRAM ARG...
# Output goes to files, since a daemon that the program starts would hold a pipe open.
run() {
	local chdir= stdin= creates= removes= observes= foreseen= keep_line_ends= rc= stdout= stderr= input=/dev/null output status
	local ignores_env= script= content= encoded= #if run.ignores_env run.script
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
	[ -z "$ignores_env" ] || local environment= #if run.ignores_env
	store "$rc" 0 #if run.rc
	store "$stdout" '' #if run.stdout
	store "$stderr" '' #if run.stderr
	#if run.chdir
	case $chdir in '' | /*) ;; *) chdir=./$chdir ;; esac
	[ -d "${chdir:-.}" ] || store "$rc" 1
	[ -d "${chdir:-.}" ] || fail "cannot change to the directory $chdir" || return
	#end
	#if run.creates
	if [ "$creates" ] && glob_matches "$creates" "$chdir"; then
		store "$stdout" "skipped, since $creates exists"
		skipped=$script #if run.script
		return
	fi
	#end
	#if run.removes
	if [ "$removes" ] && ! glob_matches "$removes" "$chdir"; then
		store "$stdout" "skipped, since $removes does not exist"
		skipped=$script #if run.script
		return
	fi
	#end
	#if check
	if [ "$check" ] && [ -z "$observes" ]; then
		if [ "$creates$removes$foreseen" ]; then changed=1; else skipped=1; fi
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
	(launch_command "$@") <"$input" >"$output" 2>"$output.err"
	status=$?
	[ -z "$script" ] || (launch rm -f "$script") #if run.script
	#if apply failed_when run.rc
	case $status in 126 | 127) was_started "$1" || return ;; esac
	#end
	changed_anyway=$changed
	store "$rc" "$status" #if run.rc
	keep_output "$stdout" "$output" || return #if run.stdout
	keep_output "$stderr" "$output.err" || return #if run.stderr
	[ -z "$observes" ] || [ -z "$rc" ] || return 0 #if run.observes
	[ "$status" != 0 ] || return 0
	detail=$(echo "exit status $status" && cat "$output" "$output.err" | tail -n 20 | tr -d '\000')
	fail 'non-zero return code'
}

# Launches a program with nothing of the runtime's in its environment.
launch_command() {
	unset LC_ALL
	[ -z "$outer_locale" ] || export LC_ALL="$outer_locale" #if apply
	exact_path=1 #if with_env
	[ -z "$chdir" ] || cd "$chdir" || exit #if run.chdir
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
	# shellcheck disable=SC2016
	script=$(print_content | launch /bin/sh -c 'path=$(mktemp ~/.rolec.XXXXXX 2>/dev/null || mktemp) &&
		cat >"$path" && chmod u+x "$path" && echo "$path"') || fail 'cannot write the script to a temporary file'
}

# keep_output VARIABLE FILE
keep_output() {
	[ "$1" ] && [ -s "$2" ] || return 0
	read_text "$2" || return
	while [ -z "$keep_line_ends" ]; do
		case $r in *["$CR$NL"]) r=${r%?} ;; *) break ;; esac
	done
	store "$1" "$r"
}

# glob_matches PATTERN [FOLDER]
glob_matches() {
	local IFS= match folder=
	case $1 in /*) ;; *) folder=${2:+$2/} ;; esac
	set +f
	# shellcheck disable=SC2086
	set -f -- "$folder"$1
	for match; do
		if [ -e "$match" ] || [ -L "$match" ]; then return 0; fi
	done
	return 1
}
