# shellcheck shell=sh
# The state folder, which docs/apply.md describes.

# Makes the state folder, for its owner alone.
create_state() {
	[ ! -d "$state/debts" ] || [ ! -s "$state/version" ] || return 0 #if apply
	(umask 077 && mkdir -p "$state/debts" && { [ -s "$state/version" ] || echo 1 >"$state/version"; }) && return
	die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR" #if apply
	unwritable #if !apply
}

# The kernel drops the lock when the run ends, however it ends.
lock_state() {
	create_state
	[ -w "$state" ] || die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR" #if apply
	exec 9>>"$state/lock"
	take_lock || die "another run holds $state/lock"
	discard_staged #if apply stage
	work=$state/work
	drop_shared_folder #if open_shared_folder
	{ rm -rf "$work" && mkdir -m 700 "$work"; } || exit #if !apply
	#if apply
	[ ! -e "$work" ] && [ ! -L "$work" ] || rm -rf "$work"
	mkdir -m 700 "$work" || exit
	#end
}

# Refuses a state folder of another format.
check_state_version() {
	local version=
	[ ! -r "$state/version" ] || read -r version <"$state/version"
	case ${version:-1} in
	1 | 2) ;;
	*) die "$state has format $version, and this script knows only 1 and 2: compile it with a newer rolec" ;;
	esac
}

# Keeps the revision that the node booted with from overwriting this one. The
# script goes last, so that a run killed in between starts over.
retire_boot_unit() {
	[ -e "$state/boot.sh" ] || { [ -e "$state/booted" ] && [ -e "$boot_unit_file" ]; } || return 0
	if [ -e "$boot_unit_file" ]; then
		message=$(systemctl disable "$boot_unit" 2>&1 && rm -f "$boot_session" "$boot_unit_file" 2>&1) || die "cannot remove $boot_unit: $message"
	fi
	# Without its file, the unit no longer refuses to stop, and a stop ends all that it runs.
	# So one that has finished is spared while it has any daemons.
	if systemctl daemon-reload 2>/dev/null && { [ ! -e "$state/booted" ] || ! boot_has_daemons; }; then
		message=$(systemctl stop "$boot_unit" 2>&1) || ! systemctl --quiet is-active "$boot_unit" || die "cannot stop $boot_unit: $message"
		systemctl reset-failed "$boot_unit" 2>/dev/null
	fi
	rm -f "$state/secrets" #if !require_secrets
	rm -rf "$state/wanted" "$state/waiting" "$state/preload" "$state/places" "$state/boot.sh" || die "cannot delete $state/boot.sh"
}

# The second path is that of cgroup v1.
boot_has_daemons() {
	r=$(systemctl show --property=ControlGroup --value "$boot_unit")
	[ "$r" ] && grep -qs . "/sys/fs/cgroup$r/cgroup.procs" "/sys/fs/cgroup/systemd$r/cgroup.procs"
}

# record_file PATH created|replaced
# Notes its digest, so that --prune can tell whether it was modified since.
record_file() {
	case $1 in *"$NL"*) return 0 ;; esac
	r=$(sha256sum <"$1") && (umask 077 && printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
	return 0
}

# Leaves one line for each path in $state/files.
compact_file_records() {
	[ -s "$state/files" ] || return 0
	(umask 077 && list_file_records >"$work/files") && mv "$work/files" "$state/files"
}

# Prints a line for each path, with its first origin and its last digest.
list_file_records() {
	awk '
		{ path = substr($0, length($1 $2) + 3); digest[path] = $2 }
		!(path in origin) { order[++paths] = path; origin[path] = $1 }
		END { for (i = 1; i <= paths; i++) print origin[order[i]], digest[order[i]], order[i] }
	' "$state/files"
}
