# shellcheck shell=sh
# Replacing a file atomically. A caller declares these locals, which are the
# options that emitter.attributes and emitter.safeguards pass:
#
#   mode= owner= group= [selabel=] validate= backup= backup_path=

# install_file PATH SOURCE [record]
# Gives a path the content of a file, if it differs, and the attributes. The
# path is absolute, and a link there is replaced: follow_link comes first.
# "record" notes it as a file that rolec manages as a whole.
install_file() {
	local staged= origin=created
	store "$backup_path" '' #if backup
	note_secret "$1" || return #if task.task_secret
	# A file that takes the place of a link is not one that rolec has brought.
	[ ! -L "$1" ] || set -- "$1" "$2"
	[ -z "$3" ] || claim_file "$1" || return #if apply
	if [ -f "$1" ] && [ ! -L "$1" ]; then
		origin=replaced
		[ "$1" != "$2" ] || { set_attributes "$1"; return; } #if survey
		if cmp -s "$1" "$2"; then
			set_attributes "$1"
			return
		fi
	fi
	show_diff "$1" "$1" "$2" #if apply
	store "$replaced" 1 #if write_file.replaced
	changing || return 0
	[ -d "${1%/*}/" ] || fail "Destination directory ${1%/*} does not exist" || return
	replace_file "$1" "$2" || {
		discard_staged
		return 1
	}
	[ -z "$3" ] || record_file "$1" "$origin"
}

# If $path is a link, has the file that replaces it start from the attributes of its target.
take_target_attributes() {
	[ -L "$path" ] && [ -e "$path" ] || return 0
	#if symbolic
	local bits="$mode"
	resolve_mode "$(readlink -f "$path")" && mode=$bits || return
	#end
	mode=${mode:-$(stat -Lc %a "$path")} owner=${owner:-$(stat -Lc %u "$path")} group=${group:-$(stat -Lc %g "$path")}
}

# replace_file PATH SOURCE
replace_file() {
	[ -z "$backup" ] || back_up "${backup_of:-$1}" || return #if backup
	stage "$1" || return
	# shellcheck disable=SC2016
	try sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2" || return
	if [ "$origin" = replaced ]; then
		# ACLs, extended attributes and the SELinux label, where cp is GNU's.
		try cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
		# Only root can give a file away, and Ansible goes on without.
		try chown "$(stat -c %u:%g "$1")" "$staged"
		try chmod "$(stat -c %a "$1")" "$staged"
	else
		try chmod '=rw' "$staged"
	fi || return
	label_staged "$1" "$2"
	resolve_label "$1" itself || return #if labels
	set_attributes "$staged" || return
	[ -z "$validate" ] || spread "$validate" run_validator || return #if validate
	commit_staged "$1"
}

# stage PATH
# Sets $staged to the path's name in a hidden, private folder beside it, where a
# file can pass through other modes and owners. The folder is noted first, so that
# the next run deletes what a killed one has left there.
stage() {
	staged=${1%/*}/.rolec-$$
	[ -z "$dry_run" ] || create_state #if apply
	printf %s "$staged" >"$state/staged" || fail "cannot write to $state" || return
	# shellcheck disable=SC2016
	try sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged" || return
	# The kernel labels what is new by its name and its folder's label.
	copy_label "${1%/*}/" "$staged"
	staged=$staged/${1##*/}
}

# commit_staged PATH
commit_staged() {
	try mv -fT "$staged" "$1" && discard_staged
}

# Deletes what this run, or a killed one, has left beside a path.
discard_staged() {
	[ -s "$state/staged" ] || return 0
	r=$(cat "$state/staged")
	# A note that a full disk has cut short names something else.
	case ${r##*/} in .rolec-*) (launch rm -rf "$r") ;; esac
	true >"$state/staged"
}

# back_up PATH
back_up() {
	[ -e "$1" ] || return 0
	set -- "$1" "$1.$$.$(date +%Y-%m-%d@%H:%M:%S)"
	# Ansible has a new process for each task, and so a new name.
	while [ -e "$2~" ]; do set -- "$1" "$2+"; done
	try cp -aL "$1" "$2~" && store "$backup_path" "$2~"
}

# run_validator WORD...
# If it accepts $staged, the files $r and $r.err have what it printed.
run_validator() {
	local word output status
	for word; do
		shift
		case $word in *%s*) word=${word%%"%s"*}$staged${word#*"%s"} ;; esac
		set -- "$@" "$word"
	done
	scratch
	output=$r
	(launch "$@") >"$output" 2>"$output.err" && return
	status=$? detail=$(cat "$output" "$output.err" | tr -d '\000')
	store "$validator_status" "$status" #if write_file.validator_status
	read_text "$output" && store "$validator_stdout" "$r" #if write_file.validator_stdout
	read_text "$output.err" && store "$validator_stderr" "$r" #if write_file.validator_stderr
	#if edit assemble_file
	if [ "$editor$assembled" ]; then
		detail=$(tr -d '\000' <"$output")
		r=$(tr -d '\000' <"$output.err" && echo .)
		fail "failed to validate: rc:$status error:${r%.}"
		return
	fi
	#end
	fail 'failed to validate'
}
