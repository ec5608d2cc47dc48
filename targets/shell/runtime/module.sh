# shellcheck shell=sh
# Ansible's own modules. The awk functions here are those of library/module.awk.

# run_module name= style=FUNCTION arguments= [interpreter=] [python=VERSION] [unlogged=1] [wants_diff=1] [invocation=1] [answer=VARIABLE]
#     and for Python that is imported entry= [variant=], or else content= [first_line=] [flags=]
run_module() {
	local name= style= arguments= interpreter= python= unlogged= wants_diff="$diffing" invocation= answer= entry= variant=0 content= encoded= first_line= flags= "$@"
	local chdir= input=/dev/null output box="$work" folder= status=127 problem=
	scratch
	output=$r
	store "$answer" '{"failed":true,"msg":"the answer of the module cannot be read"}'
	start_module || problem=$message
	read_outcome
	set -- $?
	rm -rf "$output" "$output.in" "$output.err" ${folder:+"$folder"}
	return "$1"
}

# Runs the module with a private $folder, which is its own to use.
start_module() {
	local IFS=' ' program= request= launch_words=
	[ -z "$python" ] || choose_python launch_command || return #if run_module.python
	expand_interpreter
	[ -z "$become_user" ] || open_shared_folder || return #if become
	folder=$box/module-${output##*/}
	(umask 077 && mkdir "$folder" && true >"$output" && true >"$output.err" && true >"$output.in") || fail "cannot write to $box" || return
	"$style" || return
	[ -z "$become_user" ] || chown -R "$become_uid:$become_gid" "$folder" || fail "cannot give $folder to $become_user" || return #if become
	# Only the module knows whether it will change anything.
	changing
	# shellcheck disable=SC2086
	run_to_files ${interpreter:-$first_line} $flags "$program" $launch_words ${request:+"$request"}
}

# Each style sets $program, and what follows it: $launch_words, or the file $request.
imported_module() {
	local library="$box/library"
	[ -z "$become_user" ] || library=$library-$become_uid #if become
	[ -d "$library" ] || make_library || return
	input=$output.in program=$library/launcher.py launch_words="$entry $variant"
	write_request 'END { answer(importedRequest()) }' "$input"
}

json_module() {
	write_program && write_request 'END { answer(jsonRequest()) }' "$folder/args" && request=$folder/args
}

words_module() {
	write_program && write_request 'END { answer(wordsRequest()) }' "$folder/args" && request=$folder/args
}

embedding_module() {
	write_program && read_text "$program" && write_request 'END { answer(embeddedRequest()) }' "$program" source="$r"
}

write_program() {
	program=$folder/module
	(umask 077 && print_content >"$program" && chmod 700 "$program") || fail "cannot write to $box"
}

# write_request AWK_PROGRAM FILE [NAME=VALUE]
write_request() {
	compute "$1" ${3:+"$3"} arguments="$arguments" name="$name" version="$ansible_version" folder="$folder" \
		check="$check" diff="$wants_diff" unlogged="$unlogged" || return
	(umask 077 && printf %s "$r" >"$2") || fail "cannot write to $box"
}

# Each user has a library, as none may run what another could have changed.
make_library() {
	(
		umask 077
		rm -rf "$library.new" && mkdir "$library.new" && printf %s "$launcher_py" >"$library.new/launcher.py" &&
			printf '%s\n' "$module_payload" | base64 -d >"$library.new/payload.zip" || exit
		[ -z "$become_user" ] || chown -R "$become_uid:$become_gid" "$library.new" || exit #if become
		mv "$library.new" "$library"
	) || fail "cannot write to $box"
}

# Sets $box to a folder of root's that other users can pass through, which $work is not.
open_shared_folder() {
	! find_shared_folder || { box=$r && return; }
	{ box=$(mktemp -d /tmp/rolec.XXXXXXXXXX) && echo "$box" >"$work/shared" && chmod 711 "$box"; } || fail 'cannot write to /tmp'
}

# Anyone can take its name once /tmp has been emptied.
find_shared_folder() {
	# shellcheck disable=SC3067
	read -r r <"$work/shared" && [ -d "$r" ] && [ ! -L "$r" ] && [ -O "$r" ]
} 2>/dev/null

drop_shared_folder() {
	! find_shared_folder || rm -rf "$r"
}

# Makes the call's outcome of what the module has printed, or of $problem.
read_outcome() {
	local IFS="$CELL" printed= errors=
	# No JSON has these bytes, and the shell or awk would lose them.
	[ ! -s "$output" ] || printed=$(tr '\000\376\377' '\375\375\375' <"$output" && echo .)
	[ ! -s "$output.err" ] || errors=$(tr '\000\376\377' '\375\375\375' <"$output.err" && echo .)
	compute 'END { answer(moduleOutcome()) }' stdout="${printed%.}" stderr="${errors%.}" status="$status" problem="$problem" \
		interpreter="${interpreter:-$first_line}" diff="$wants_diff" invocation="$invocation" || return
	# shellcheck disable=SC2086
	set -- $r
	store "$answer" "$1"
	local outcome="$2" reason="$4" more="$5"
	changed=$3 changed_anyway=$3
	shift 5
	while [ $# -gt 1 ]; do
		[ "$1" != note ] || say "$2"
		#if apply
		[ "$1" != diff ] || show_module_diff "${2:-$name}" "$3" "$4" "$5"
		#end
		shift 5
	done
	case $outcome in
	skipped) skipped=1 ;;
	failed) detail=$more && fail "$reason" ;;
	esac
}

# show_module_diff LABEL BEFORE AFTER PREPARED
show_module_diff() {
	(umask 077 && printf %s "$2" >"$output" && printf %s "$3" >"$output.err") || return 0
	# A label is often a path, and then "(content)".
	show_diff "$1" "$output" "$output.err" "${1% (*}"
	[ -z "$4" ] || is_secret "$1" "${1% (*}" || task_notes=$task_notes${4%"$NL"}$NL
}
