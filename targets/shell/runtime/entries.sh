# shellcheck shell=sh
# Edits that also act on what their file describes. Each takes the options of edit.

# edit_sysctl name= [value=] [set=1] [reload=1] [lenient=1]
edit_sysctl() {
	local path= name= value= set= reload= lenient= stale= "$@"
	if [ "$value" ] && [ "$set$reload" ]; then
		r=$(launch sysctl -e -n "$name" 2>/dev/null) || r= set=
		# shellcheck disable=SC2086
		[ "$(printf '%s ' $r)" = "$(printf '%s ' $value)" ] || stale=1
	fi
	case $value in \"*\") value=${value#?} value=${value%?} ;; esac
	if [ "$stale" ] && changing && [ "$set" ]; then
		run_sysctl -w "$name=$value" || fail "setting $name failed: $message" || return
	fi
	edit "$edit_sysctl_awk" write_edited "$@" || return
	if [ "$reload" ] && [ "$changed" ] && changing; then
		run_sysctl -p "$path" || fail "Failed to reload sysctl: $message"
	fi
}

# Some versions of sysctl exit with 0 when the kernel refuses a value.
run_sysctl() {
	try sysctl ${lenient:+-e} "$@" || return
	case $message in *'": Invalid argument'* | *'": Read-only file system'*) return 1 ;; esac
}

# edit_cron name= [path=|user=] [line=] [variable=1] [after=|before=]
edit_cron() {
	local path= user= "$@"
	if [ "$path" ]; then
		edit "$edit_cron_awk" write_cron_file cron_file="$path" "$@"
		return
	fi
	local editor="$edit_cron_awk" old="$work/old" new="$work/new" report
	[ "$user" != "$(launch id -un)" ] || user=
	report=$( (launch crontab ${user:+-u "$user"} -l) 2>&1 >"$old")
	# The status is 1 for a user who has no crontab yet.
	[ $? -le 1 ] || fail "cannot read the crontab: $report" || return
	draft "$@" || return
	[ -e "$new" ] || return 0
	note_secret crontab || return #if task.task_secret
	show_diff crontab "$old" "$new" #if apply
	! changing || try crontab ${user:+-u "$user"} - <"$new" || fail "Failed to install new cronfile: $message"
}

write_cron_file() {
	if [ "$report" = emptied ]; then remove_path "$cron_file"; else write_edited; fi
}

# edit_fstab point= [source=] [type= options= dump= pass=|absent=1] [live=1]
edit_fstab() {
	local path= point= absent= live= "$@"
	edit "$edit_fstab_awk" mount_and_write "$@" || return
	if [ "$live" ] && [ -z "$absent$changed" ] && ! is_mounted && changing; then
		mount_point "$path"
	fi
}

is_mounted() {
	mountpoint -q "$point" 2>/dev/null
}

# The file comes last, so that it never holds a line that would fail the next boot.
mount_and_write() {
	if [ -z "$live" ] || ! changing; then
		:
	elif [ "$absent" ]; then
		! is_mounted || try umount "$point" || fail "Error unmounting $point: $message" || return
		[ ! -e "$point" ] || try rmdir "$point"
	elif is_mounted; then
		try mount -o remount -T "$new" "$point" || { try umount "$point" && mount_point "$new"; }
	else
		mount_point "$new"
	fi && write_edited
}

# mount_point FSTAB
mount_point() {
	if [ -e "$point" ]; then
		try mount -T "$1" "$point" && return
	else
		try mkdir -p "$point" && try mount -T "$1" "$point" && return
		rmdir "$point" 2>/dev/null
	fi
	fail "Error mounting $point: $message"
}

# edit_keys user= keys= [path=] [options=] [comment=] [absent=1] [exclusive=1] [owns_folder=1]
edit_keys() {
	local path= user= owns_folder= uid gid home rest "$@"
	r=$(getent passwd -- "$user") || { [ "$check" ] && [ "$path" ]; } ||
		is_missing "Failed to lookup user $user: \"getpwnam(): name not found: '$user'\"" || return "$missing"
	IFS=: read -r rest rest uid gid rest home rest <<-EOF
		$r
	EOF
	edit "$edit_keys_awk" write_keys path="${path:-$home/.ssh/authorized_keys}" "$@"
}

write_keys() {
	mode=0600 owner=$uid group=$gid
	if [ "$owns_folder" ]; then
		make_plain_parents && directory path="${path%/*}" mode=0700 owner="$uid" group="$gid" || return
		# sshd may read no folder with another label.
		if [ -z "$check" ] && policy_label "${path%/*}"; then try chcon "$r" "${path%/*}"; fi
	fi
	write_edited
}
