# shellcheck shell=sh
# To decompress and compare an archive is most of a run that changes nothing. So
# apply.sh remembers a match, for as long as neither the archive nor any member
# has a new ctime, which no write can avoid. These are for "unpack".

# Leaves in $verdict_file where to note a match, if there is none to rely on.
is_still_unpacked() {
	[ "$archive" != "$work/content" ] && [ -z "${aside-}" ] || return 1
	r=$(printf '%s\n' "$archive" "$into" "$mode:$owner:$group:${become_user-}" "${environment-}" "${options-}" "${include-}" "${exclude-}" | sha256sum)
	verdict_file=$state/unpacked/${r%% *}
	[ -r "$verdict_file" ] && read -r r <"$verdict_file" && [ "$r" = "$(sed 1d "$verdict_file" | digest_inodes)" ] || return 1
	verdict_file=
}

# A note that cannot be made costs only time.
note_unpacked() {
	[ "$verdict_file" ] && [ -z "$dry_run" ] && list_members && r=$(digest_inodes <"$work/members") || return 0
	(umask 077 && mkdir -p "$state/unpacked" && { echo "$r" && cat "$work/members"; } >"$verdict_file") 2>/dev/null
	return 0
}

# Reads the members' names, and fails if one is not there.
digest_inodes() {
	local format='%d %i %s %f %u %g %y %z' inodes
	inodes=$(stat -Lc "$format" -- "$archive" && cd "$into" && sed 's,^,./,' | tr '\n' '\000' | xargs -0r stat -c "$format" 2>/dev/null) || return
	printf %s "$inodes" | sha256sum
}
