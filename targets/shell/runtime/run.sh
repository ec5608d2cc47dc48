# shellcheck shell=sh

# run [chdir=] [stdin=] [creates=] [removes=] [observes=1] [keep_line_ends=1]
#     [rc=VARIABLE] [stdout=VARIABLE] [stderr=VARIABLE] -- PROGRAM ARG...
# Output goes to files, since a daemon that the program starts would hold a pipe open.
run() {
	local chdir= stdin= creates= removes= observes= keep_line_ends= rc= stdout= stderr= input=/dev/null output status
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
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
		return
	fi
	#end
	#if run.removes
	if [ "$removes" ] && ! glob_matches "$removes" "$chdir"; then
		store "$stdout" "skipped, since $removes does not exist"
		return
	fi
	#end
	#if check
	if [ "$check" ] && [ -z "$observes" ]; then
		if [ "$creates$removes" ]; then changed=1; else skipped=1; fi
		return
	fi
	#end
	[ $# -gt 0 ] || fail 'no command given' || return
	[ "$observes" ] || changing
	scratch
	output=$r
	#if run.stdin
	input=$output.in
	printf %s "$stdin" >"$input" || fail "cannot write $input" || return
	#end
	(
		unset LC_ALL
		[ -z "$outer_locale" ] || export LC_ALL="$outer_locale" #if apply
		[ -z "$chdir" ] || cd "$chdir" || exit #if run.chdir
		launch "$@"
	) <"$input" >"$output" 2>"$output.err"
	status=$?
	store "$rc" "$status" #if run.rc
	keep_output "$stdout" "$output" || return #if run.stdout
	keep_output "$stderr" "$output.err" || return #if run.stderr
	[ -z "$observes" ] || [ -z "$rc" ] || return 0 #if run.observes
	[ "$status" = 0 ] || fail "$1 exited with status $status$(echo && cat "$output" "$output.err" | tail -n 20)"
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
