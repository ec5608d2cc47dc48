# shellcheck shell=sh
# Starting programs, and handing text to and from them.

# launch PROGRAM ARG...
# Replaces this subshell by a program, under the call's user and environment.
# Unless $exact_path is set, a task's PATH cannot hide the runtime's own tools.
launch() {
	#if with_env
	if [ "$environment" ]; then
		local IFS="$US" more_path=":$PATH"
		[ -z "$exact_path" ] || more_path=
		#if task.task_secret
		# Any user can read a program's arguments, but not its environment.
		export ROLEC_ENV="$environment"
		# shellcheck disable=SC2016
		set -- /bin/sh -fc 'IFS=$1; export $ROLEC_ENV; unset ROLEC_ENV; PATH=$PATH$2; shift 2; exec "$@"' sh "$US" "$more_path" "$@"
		#end
		# shellcheck disable=SC2016,SC2086
		set -- env $environment /bin/sh -c 'PATH=$PATH$1; shift; exec "$@"' sh "$more_path" "$@" #if !task.task_secret
	fi
	#end
	#if become
	if [ "$become_user" ]; then
		if command -v setpriv >/dev/null; then
			set -- setpriv --reuid "$become_uid" --regid "$become_gid" --init-groups -- "$@"
		else
			# As on Flatcar. coreutils' chroot, too, takes on the user's groups and starts no session.
			set -- chroot --userspec="+$become_uid:+$become_gid" --skip-chdir / "$@"
		fi
		set -- env HOME="$become_home" USER="$become_user" LOGNAME="$become_user" "$@"
	fi
	#end
	#if detach
	# The second setsid finds that it leads a group, and so forks. "&" would make the job ignore SIGINT.
	[ -z "$detaching" ] || set -- setsid setsid /bin/sh -c "$SUPERVISOR" rolec-job "$job_folder" "$job_limit" "$@"
	#end
	note_process
	exec "$@"
}

# try PROGRAM ARG...
try() {
	message=$(launch "$@" 2>&1) || fail "${message:-$1 failed}"
}

# with_env NAME=VALUE COMMAND...
with_env() {
	r=$environment
	push "$1" || return
	local environment="$r"
	shift
	"$@"
}

# become USER COMMAND...
become() {
	local become_user become_uid become_gid become_home become_rest
	r=$(getent passwd -- "$1") || raise "cannot become $1: there is no such user" || return
	IFS=: read -r become_user become_rest become_uid become_gid become_rest become_home become_rest <<-EOF
		$r
	EOF
	#if errand
	case $(id -u) in 0 | "$become_uid") ;; *) refuse_become ;; esac
	#end
	case $(id -u) in
	"$become_uid") become_user= ;;
	0) ;;
	*) raise "cannot become $1: run this as root" || return ;;
	esac
	shift
	[ -z "$become_user" ] || cd "$become_home" 2>/dev/null || cd / || return
	[ -z "$start_folder" ] || go_home #if errand controller
	"$@"
	set -- $?
	go_home
	return "$1"
}

# is_closed PATH [-L]
# Tells whether a folder on the way keeps the call's user from a path. The script's
# own tests are root's, so whatever looks at a path for a task asks this first.
is_closed() {
	[ "$become_user" ] || return
	case $(launch env LC_ALL=C stat ${2:+"$2"} -c '' -- "$1" 2>&1) in
	*'Permission denied'*) ;;
	*) return 1 ;;
	esac
}

# reach PATH
reach() {
	! is_closed "$1" || fail "Permission denied: $1"
}

# Tasks start in the home directory, as under Ansible.
go_home() {
	[ -z "$start_folder" ] || { cd "$start_folder" 2>/dev/null || die "cannot enter $start_folder"; return; } #if errand controller
	cd 2>/dev/null || cd / || exit
}

# Sets $r to a new path in $work.
scratch() {
	count_scratch=$((count_scratch + 1))
	r=$work/$count_scratch
}

# Prints the caller's content= or encoded= option.
print_content() {
	#if encoded
	if [ "$encoded" ]; then
		printf '%s\n' "$encoded" | base64 -d
		return
	fi
	#end
	printf %s "$content"
}

# A byte that no UTF-8 text has.
NOT_TEXT=$(printf '\377')

# read_text PATH
# The shell would silently drop a NUL, so it is turned into something to look for.
read_text() {
	r=$(tr '\000' '\377' <"$1" && echo .) || fail "cannot read $1" || return
	r=${r%.}
	case $r in *"$NOT_TEXT"*) raise 'a run-time value must be text, and this one has binary data' ;; esac
}
