# shellcheck shell=sh
# Modes and owners. These functions read the caller's $mode, $owner and $group,
# of which an empty one means "as it is". Every path is absolute. In a script with
# the feature "labels", they also set the label that label.sh describes.

# set_attributes PATH
# A symbolic link is not followed, and has no mode.
set_attributes() {
	local bits="$mode"
	set_label "$1" || return #if labels
	[ ! -L "$1" ] || bits=
	[ -z "$bits" ] || resolve_mode "$1" || return #if symbolic
	if seen_with_attributes "$1" "$bits"; then return 0; fi #if survey
	if has_attributes "$1" "$bits"; then return 0; fi
	#if check
	if [ "$check" ] && [ "$owner$group" ]; then
		[ -z "$owner" ] || find / -prune -user "$owner" >/dev/null 2>&1 || is_missing "chown failed: failed to look up user $owner" || return "$missing"
		[ -z "$group" ] || find / -prune -group "$group" >/dev/null 2>&1 || is_missing "chgrp failed: failed to look up group $group" || return "$missing"
	fi
	#end
	show_attributes "$1" "$bits" #if apply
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

# resolve_mode PATH
# Sets $bits to the octal digits that $mode comes to for a path.
resolve_mode() {
	case $mode in *[!0-7]*) ;; *) return 0 ;; esac
	#if survey
	if recall_path "$1"; then
		apply_mode "$((0x$seen_mode))"
		return
	fi
	#end
	r=$(stat -c %f "$1") && apply_mode "$((0x$r))"
}

# apply_mode ST_MODE
# Sets $bits to the octal digits that $mode makes of a path's present mode.
apply_mode() {
	local rest="$mode," letter who=0 operator= rights=0 now="$(($1 & 07777))" mask
	case $mode in *[!0-7]*) ;; *) bits=$mode && return ;; esac
	while [ "$rest" ]; do
		letter=${rest%"${rest#?}"} rest=${rest#?}
		case ${operator:+:}$letter in
		u) who=$((who | 04700)) ;;
		g) who=$((who | 02070)) ;;
		o) who=$((who | 01007)) ;;
		a)
			case $who$rest in 0[-+=,]*) who=07777 ;; *) fail "$mode is not a mode" || return ;; esac
			;;
		:r) rights=$((rights | 0444)) ;;
		:w) rights=$((rights | 0222)) ;;
		:x) rights=$((rights | 0111)) ;;
		:X) rights=$((rights | (($1 & 0170000) == 040000 || now & 0111 ? 0111 : 0))) ;;
		:s) rights=$((rights | 06000)) ;;
		:t) rights=$((rights | 01000)) ;;
		:u) rights=$((rights | (now >> 6 & 7) * 0111)) ;;
		:g) rights=$((rights | (now >> 3 & 7) * 0111)) ;;
		:o) rights=$((rights | (now & 7) * 0111)) ;;
		*[-+=,])
			mask=$who
			[ "$who" != 0 ] || mask=07777 rights=$((rights & ~$(umask)))
			case $operator in
			+) now=$((now | rights & mask)) ;;
			-) now=$((now & ~(rights & mask))) ;;
			=) now=$((now & ~mask | rights & mask)) ;;
			esac
			operator=${letter#,} rights=0
			[ "$operator" ] || who=0
			;;
		*) fail "$mode is not a mode" || return ;;
		esac
	done
	bits=$((now >> 9))$((now >> 6 & 7))$((now >> 3 & 7))$((now & 7))
}

# set_all_attributes FIND-ARGUMENT...
# Is set_attributes for all that find selects, at a cost that does not grow with their number.
set_all_attributes() {
	local modes raw bits kind
	set_all_labels "$@" || return #if labels
	set_all_owners "$@" || return
	[ "$mode" ] || return 0
	try find "$@" ! -type l -exec stat ${follow_all:+-L} -c %f {} + || return
	modes=$(printf '%s\n' "$message" | sort -u) || fail 'sort failed' || return
	message=
	for raw in $modes; do
		apply_mode "$((0x$raw))" || return
		[ "$((0x$raw & 07777))" != "$((0$bits))" ] || continue
		changing || return 0
		kind=!
		[ "$((0x$raw & 0170000))" != "$((040000))" ] || kind=
		try find "$@" ! -type l $kind -type d -perm "$(printf %o "$((0x$raw & 07777))")" -exec chmod "00$bits" {} + || return
	done
}

# set_all_owners FIND-ARGUMENT...
# If find follows links, the caller sets $follow_all.
set_all_owners() {
	local no_follow=1
	[ "$owner$group" ] || return 0
	[ -z "$follow_all" ] || no_follow=
	set -- "$@" ! \( ${owner:+-user "$owner"} ${group:+-group "$group"} \)
	if try find "$@" && [ -z "$message" ]; then return 0; fi
	changing || return 0
	try find "$@" -exec chown ${no_follow:+-h} -- "$owner${group:+:$group}" {} +
}

# follow_link
# Makes $path the path that it leads to, if it is a symbolic link.
follow_link() {
	[ ! -L "$path" ] || path=$(readlink -f "$path" || printf %s "$path")
}

# absolute_path PATH
# No program can take the result for an option.
absolute_path() {
	case $1 in '' | /*) r=$1 ;; *) r=$PWD/$1 ;; esac
}
