#!/bin/sh
# Configures any member of the group workers. Compiled by rolec: change the roles, not this file.
# Usage: apply.sh [--check] [--diff] [--play N] [--status]
# The plays come first, and then the functions that they call.
# shellcheck disable=SC1007,SC1111,SC1112,SC2016,SC2034,SC2088,SC2119,SC2120,SC2154,SC2209,SC2317,SC2329,SC3043

# Play 2
play_2() {
	# Describe the node
	task 'Describe the node' site.yml:14 \
		call write_file path=/etc/node.conf content=name="$own_name"' ('"$own_short_name"')
address='"$own_address"'
server=https://10.0.0.1
slots=4
' || return
}

# The run, once the node is checked and locked.
plays() {
	find_name || return
	find_address 'in 10.0.0.0/16' -4 addr show up scope global to 10.0.0.0/16 || return
	play 2 || return
}

# A variable that the caller exported would pass this script's values to every program.
# shellcheck disable=SC2046
unset $(env | LC_ALL=C sed -n '/^[a-z]*_proxy=/d; s/^\([a-z][a-z0-9_]*\)=.*/\1/p')

# What this script needs of the node, and the variables of its tasks.
state=${ROLEC_STATE_DIR:-/var/lib/rolec} state_version=1
machine=x86_64
boot_unit=rolec-boot.service
programs=cmp
handlers=''

NL='
'

# set_attributes PATH
# A symbolic link is not followed, and has no mode.
set_attributes() {
	local bits="$mode"
	[ ! -L "$1" ] || bits=
	! has_attributes "$1" "$bits" || return 0
	show_attributes "$1" "$bits"
	changing || return 0
	# A needless chown would still strip capabilities and the setuid bit.
	has_attributes "$1" || try chown -h -- "$owner${group:+:$group}" "$1" || return
	# With fewer than five digits, GNU chmod keeps a directory's setgid bit.
	[ -z "$bits" ] || try chmod "00$bits" "$1"
}

# has_attributes PATH [BITS]
has_attributes() {
	[ -z "$2$owner$group" ] || {
		[ "$(find "$1" -prune ${owner:+-user "$owner"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
	} 2>/dev/null
}

# show_attributes PATH BITS
show_attributes() {
	[ -z "$diffing" ] || [ "$1" = "$staged" ] ||
		say "$1: $(stat -c 'mode %04a owner %U group %G' "$1" 2>&1) ->${2:+ mode $2}${owner:+ owner $owner}${group:+ group $group}"
}

is_owed() {
	case $owed in *" $1 "*) ;; *) return 1 ;; esac
}

disown_debt() {
	while is_owed "$1"; do owed="${owed%%" $1 "*} ${owed#*" $1 "}"; done
}

clear_debt() {
	disown_debt "$1"
	[ -z "$dry_run" ] || return 0
	rm -f "$state/debts/$1"
	[ ! -d "$state/values/$1" ] || rm -rf "$state/values/$1"
}

# reload_systemd [force]
reload_systemd() {
	[ -z "$check" ] || return 0
	[ "$1" ] || [ -e "$state/debts/daemon-reload" ] || return 0
	message=$(systemctl daemon-reload 2>&1) && rm -f "$state/debts/daemon-reload"
}

drop_unknown_debts() {
	local debt
	set +f
	set -f -- "$state"/debts/*
	for debt; do
		[ -e "$debt" ] || continue
		case " daemon-reload $handlers " in
		*" ${debt##*/} "*) ;;
		*)
			printf 'warning: dropping the run owed to the handler %s, which no longer exists\n' "${debt##*/}" >&2
			clear_debt "${debt##*/}"
			;;
		esac
	done
}

# write_file path= content=|encoded=|from= [name=] [sha1=] [mode=|mode_of_source=1] [owner=] [group=]
#     [parents=1 [parents_mode=]] [keep=1] [follow=1] [validate=] [backup=1]
#     [written=VARIABLE] [backup_path=VARIABLE]
write_file() {
	local path= name= content= encoded= from= mode= owner= group= "$@"
	[ ! -d "$path" ] || fail "$path is a directory" || return
	[ "$from" ] || { from=$work/content && print_content >"$from"; } || fail "cannot write $from" || return
	install_file "$path" "$from" record
}

find_name() {
	own_name=$(uname -n)
	own_short_name=${own_name%%.*}
	case $own_short_name in '' | localhost | '(none)') fail 'this machine has no hostname' ;; esac
}

# find_address WHERE ARGUMENT...
# Takes the first lasting address that ip prints.
find_address() {
	r=$1
	shift
	own_address=$(ip -o "$@" | sed -En '/ temporary | tentative /d; s/.* (src|inet6?) ([^ /]+).*/\2/p' | head -n 1)
	[ "$own_address" ] || fail "this machine has no address $r: see rolec_interface and rolec_cidr"
}

main() {
	set -f
	check= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
	locked= outer_locale=${LC_ALL-}
	export LC_ALL=C HOME="${HOME:-/root}"
	case $state in /*) ;; *) state=$PWD/$state ;; esac
	case :$PATH: in *:/usr/sbin:*) ;; *) PATH=$PATH:/usr/sbin:/sbin ;; esac
	read_flags "$@"
	check_node
	go_home
	if [ "$dry_run" ]; then
		work=$(mktemp -d) || exit
	else
		retire_boot_unit
		lock_state
		echo 'running, or interrupted' >"$state/last-run"
		locked=1
	fi
	trap 'die interrupted' HUP INT TERM
	trap 'rm -rf "$work"' EXIT
	drop_unknown_debts
	# The shell keeps its own copy of the lock's descriptor, which no program inherits.
	plays 9>&- </dev/null || [ "$count_failed" != 0 ] || die "$message"
	[ "$count_changed" = 0 ] || [ "$dry_run" ] || compact_file_records
	finish
}

finish() {
	echo "ok=$count_ok changed=$count_changed failed=$count_failed"
	[ -z "$locked" ] || echo "ok=$count_ok changed=$count_changed failed=$count_failed" >"$state/last-run"
	[ "$count_failed" = 0 ] || exit 1
	exit 0
}

# Ends the run for a reason that no task can be blamed for.
die() {
	printf 'error: %s\n' "$1" >&2
	count_failed=$((count_failed + 1))
	finish
}

# play NUMBER
play() {
	[ "${only_play:-$1}" = "$1" ] || return 0
	"play_$1" ||
		return
	# With no systemd running, as in an image being built, there is nothing to reload.
	reload_systemd || [ ! -d /run/systemd/system ] || die "$message"
}

read_flags() {
	local usage='usage: apply.sh [--check] [--diff] [--play N] [--status]' wants_status= problem=
	dry_run= diffing= only_play=
	while [ $# -gt 0 ] && [ -z "$problem" ]; do
		case $1 in
		--check) dry_run=1 check=1 ;;
		--diff) diffing=1 ;;
		--status) wants_status=1 ;;
		--play | --play=*)
			if [ "$1" = --play ] && [ $# -gt 1 ]; then shift; fi
			only_play=${1#--play=}
			case $only_play in '' | 0* | *[!0-9]*) problem='--play takes the number of a play, from 1' ;; esac
			;;
		-h | --help) echo "$usage" && exit ;;
		*) problem="unknown argument: $1" ;;
		esac
		shift
	done
	if [ "$problem" ]; then
		printf '%s\n' "$problem" "$usage" >&2
		exit 2
	fi
	[ -z "$wants_status" ] || show_status
}

# Refuses a node that the script was not compiled for, or cannot run on.
check_node() {
	[ "$(uname -sm)" = "Linux $machine" ] || die "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
	local program missing=
	[ "$dry_run" ] || programs="$programs flock"
	[ -z "$diffing" ] || programs="$programs diff"
	for program in $programs; do
		has_program "$program" || missing="$missing $program"
	done
	[ -z "$missing" ] || die "install these programs first:$missing"
	check_state_version
}

# has_program NAME[|NAME...]
has_program() {
	local IFS='|:' name folder
	for name in $1; do
		for folder in $PATH; do
			[ ! -x "$folder/$name" ] || return 0
		done
	done
	return 1
}

# launch PROGRAM ARG...
# Replaces this subshell by a program, under the call's user and environment.
# Unless $exact_path is set, a task's PATH cannot hide the runtime's own tools.
launch() {
	exec "$@"
}

# try PROGRAM ARG...
try() {
	message=$(launch "$@" 2>&1) || fail "${message:-$1 failed}"
}

go_home() {
	cd 2>/dev/null || cd / || exit
}

print_content() {
	printf %s "$content"
}

# install_file PATH SOURCE [record]
# Gives a path the content of a file, if it differs, and the attributes. The
# path is absolute, and a link there is replaced: follow_link comes first.
# "record" notes it as a file that rolec manages as a whole.
install_file() {
	local staged= origin=created
	if [ -f "$1" ] && [ ! -L "$1" ]; then
		origin=replaced
		if cmp -s "$1" "$2"; then
			set_attributes "$1"
			return
		fi
	fi
	show_diff "$1" "$1" "$2"
	changing || return 0
	[ -d "${1%/*}/" ] || fail "Destination directory ${1%/*} does not exist" || return
	replace_file "$1" "$2" || {
		discard_staged
		return 1
	}
	[ "$origin" = replaced ] || restorecon "$1" 2>/dev/null
	[ -z "$3" ] || record_file "$1" "$origin"
}

# replace_file PATH SOURCE
replace_file() {
	stage "$1" || return
	# The file passes through other modes and owners, so it waits in a private folder.
	staged=$staged/${1##*/}
	# shellcheck disable=SC2016
	try sh -c 'umask 077 && mkdir "${0%/*}" && chmod go-rwx "${0%/*}" && cat >"$0" && sync "$0"' "$staged" <"$2" || return
	if [ "$origin" = replaced ]; then
		# ACLs, extended attributes and the SELinux label, where cp is GNU's.
		try cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
		# Only root can give a file away, and Ansible goes on without.
		try chown "$(stat -c %u:%g "$1")" "$staged"
		try chmod "$(stat -c %a "$1")" "$staged"
	else
		try chmod '=rw' "$staged"
	fi && set_attributes "$staged" || return
	commit_staged "$1"
}

# stage PATH
# Sets $staged to a hidden name beside a path. That is noted first, so that the
# next run deletes what a killed one has left there.
stage() {
	staged=${1%/*}/.rolec-$$
	[ -z "$dry_run" ] || create_state
	printf %s "$staged" >"$state/staged" || fail "cannot write to $state"
}

# commit_staged PATH
commit_staged() {
	try mv -fT "$staged" "$1" && discard_staged
}

discard_staged() {
	[ -s "$state/staged" ] || return 0
	r=$(cat "$state/staged")
	# A note that a full disk has cut short names something else.
	case ${r##*/} in .rolec-*) (launch rm -rf "$r") ;; esac
	true >"$state/staged"
}

# is_secret PATH...
is_secret() {
	local name
	for name; do
		! grep -Fqsx -e "$name" "$state/secret-files" || return 0
	done
	return 1
}

create_state() {
	(umask 077 && mkdir -p "$state/debts" && { [ -s "$state/version" ] || echo "$state_version" >"$state/version"; }) ||
		die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
}

# The kernel drops the lock when the run ends, however it ends.
lock_state() {
	create_state
	[ -w "$state" ] || die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
	exec 9>>"$state/lock"
	flock -n 9 || die "another run holds $state/lock"
	discard_staged
	work=$state/work
	{ rm -rf "$work" && mkdir -m 700 "$work"; } || exit
}

check_state_version() {
	local version=
	[ ! -r "$state/version" ] || read -r version <"$state/version"
	[ "${version:-$state_version}" = "$state_version" ] ||
		die "$state has format $version, and this script knows only $state_version: compile it with a newer rolec"
}

# Keeps the revision that the node booted with from overwriting this one. The
# script goes last, so that a run killed in between starts over.
retire_boot_unit() {
	[ -e "$state/boot.sh" ] || return 0
	local unit_file stop=1
	unit_file=$(systemctl show --property=FragmentPath --value "$boot_unit" 2>/dev/null)
	if [ -f "$unit_file" ]; then
		# Stopping a unit that has finished would end the daemons that its commands started.
		# It has a control group only while there are any.
		[ ! -e "$state/booted" ] || [ -z "$(systemctl show --property=ControlGroup --value "$boot_unit")" ] || stop=
		message=$(systemctl disable ${stop:+--now} "$boot_unit" 2>&1) || die "cannot stop $boot_unit: $message"
		systemctl reset-failed "$boot_unit" 2>/dev/null
		rm -f "$unit_file"
		systemctl daemon-reload
	fi
	rm -f "$state/boot.sh" || die "cannot delete $state/boot.sh"
}

# Prints what is unfinished, and exits with 1 if anything is.
show_status() {
	local debt unfinished=0
	if [ -d "$state" ] && [ ! -x "$state" ]; then
		printf 'error: cannot read %s: run this as root\n' "$state" >&2
		exit 1
	fi
	check_state_version
	printf 'state: %s\n' "$state"
	[ -e "$state/version" ] || echo 'nothing has been applied'
	if [ -e "$state/booted" ]; then
		echo 'boot: finished'
	elif [ -e "$state/boot.sh" ]; then
		echo "boot: not finished; see journalctl -u $boot_unit"
		unfinished=1
	fi
	if [ -s "$state/last-run" ]; then
		read -r r <"$state/last-run"
		printf 'last run: %s\n' "$r"
		has_suffix "$r" ' failed=0' || unfinished=1
	fi
	set +f
	for debt in "$state"/debts/*; do
		[ -e "$debt" ] || continue
		printf 'owed: %s\n' "${debt##*/}"
		unfinished=1
	done
	exit "$unfinished"
}

# record_file PATH created|replaced
record_file() {
	case $1 in *"$NL"*) return 0 ;; esac
	r=$(sha256sum <"$1") && (umask 077 && printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
	return 0
}

# Keeps a line for each path, with its first origin and its last digest.
compact_file_records() {
	[ -s "$state/files" ] || return 0
	(umask 077 && awk '
		{ path = substr($0, length($1 $2) + 3); digest[path] = $2 }
		!(path in origin) { order[++paths] = path; origin[path] = $1 }
		END { for (i = 1; i <= paths; i++) print origin[order[i]], digest[order[i]], order[i] }
	' "$state/files" >"$work/files") && mv "$work/files" "$state/files"
}

# task NAME FILE:LINE [OPTION=VALUE...] COMMAND...
# Runs, reports and counts a task.
task() {
	local task_name="$1" task_place="$2" task_item= task_result=skipped task_changed= task_errors= task_notes= task_debts= task_began= notify=
	local check="$check"
	shift 2
	while [ "${1#*=}" != "$1" ]; do
		local "${1?}"
		shift
	done
	"$@" ||
		task_errors=$task_errors$task_place:\ $message$NL
	[ -z "$task_changed" ] || task_result=changed
	[ -z "$task_errors" ] || task_result=failed
	printf '%-8s%s\n%s' "$task_result" "$task_name" "$task_notes"
	printf %s "$task_errors" >&2
	case $task_result in
	skipped) ;;
	failed)
		count_failed=$((count_failed + 1))
		return 1
		;;
	*) count_ok=$((count_ok + 1)) count_changed=$((count_changed + ${task_changed:-0})) ;;
	esac
}

# call COMMAND...
# Runs a module once. Its failure fails the task, but only after the other calls.
# As in Ansible, a call that fails is no change, unless it sets $changed_anyway.
call() {
	changed= changed_anyway= skipped= settled= message= detail=
	"$@" ||
		changed=$changed_anyway task_errors=$task_errors$task_place:\ ${task_item:+($task_item) }${message:-failed}${detail:+: $detail}$NL
	[ "$skipped" ] || task_result=ok
	task_changed=${changed:-$task_changed}
}

# Comes before the first change that a call makes, and is false in check mode.
changing() {
	changed=1
	[ -z "$check" ] || return 1
}

fail() {
	message=$1
	return 1
}

say() {
	task_notes="$task_notes        $1$NL"
}

# show_diff LABEL OLD NEW
show_diff() {
	[ "$diffing" ] || return 0
	local old="$2" new="$3" difference
	if is_secret "$@"; then
		task_notes="$task_notes        (the difference is hidden, as the file holds a secret)$NL"
		return
	fi
	[ -f "$old" ] || old=/dev/null
	[ -f "$new" ] || new=/dev/null
	difference=$(diff -u -L "before: $1" -L "after: $1" -- "$old" "$new" 2>&1 | tr -d '\000')
	task_notes=$task_notes${difference:+$difference$NL}
}

has_suffix() {
	case $1 in *"$2") ;; *) return 1 ;; esac
}

main "$@"
