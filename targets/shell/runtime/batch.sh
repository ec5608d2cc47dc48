# shellcheck shell=sh
# Long lists of paths. To add to a variable item by item takes quadratic time,
# and a program for each item takes milliseconds.

# printed_list COMMAND...
# Answers with the items that a command gives to print_item.
printed_list() {
	"$@" >"$work/printed" || return
	r=$(cat "$work/printed") || fail "cannot read $work"
}

# print_item TEXT
print_item() {
	fits_list "$1" || return
	printf '%s\037' "$1" || fail "cannot write to $work"
}

# in_batches LIST FUNCTION
# Calls a function with as many items at a time as fit any command line. It
# prints their answers with print_item.
in_batches() {
	printed_list call_batches "$@"
}

# shellcheck disable=SC2086
call_batches() {
	local IFS="$US" item batch= batched=0
	for item in $1; do
		batch=$batch$item$US batched=$((batched + 1))
		[ "$batched" = 200 ] || continue
		"$2" $batch || return
		batch= batched=0
	done
	[ -z "$batch" ] || "$2" $batch
}

# status_lines PATH...
# Answers with a line for each path, which is "=" and its $format, or else $fallback.
status_lines() {
	r=$(stat ${link_option:+"$link_option"} -c "=$format" -- "$@" 2>/dev/null) && return
	local path lines=
	for path; do
		r=$(stat ${link_option:+"$link_option"} -c "$format" -- "$path" 2>/dev/null) || r=$fallback
		lines="$lines=$r$NL"
	done
	r=$lines
}

# each_status LIST FORMAT FALLBACK FOLLOW
# It and the other each_* are the path_* of probe.sh, for a list.
each_status() {
	local format="$2" fallback="$3" link_option="$4"
	in_batches "$1" print_statuses
}

print_statuses() {
	local IFS="$NL" line
	status_lines "$@"
	for line in $r; do
		[ "$line" != =UNKNOWN ] || line="=$fallback"
		print_item "${line#=}" || return
	done
}

# each_time LIST FORMAT FOLLOW
each_time() {
	each_status "$1" "$2" '0 .000000000' "$3" || return
	r=$(printf %s "$r" | awk -v RS="$US" -v ORS="$US" "$time_awk") || fail 'cannot run awk'
}

# each_permissions LIST FOLLOW
each_permissions() {
	each_status "$1" %a 0 "$2" && in_batches "$r" print_from_octal
}

print_from_octal() {
	local bits
	for bits; do print_item "$((0$bits))" || return; done
}

# each_base64 LIST
each_base64() {
	in_batches "$1" print_encoded
}

print_encoded() {
	local path
	for path; do path_base64 "$path" && print_item "$r" || return; done
}

# each_type LIST FOLLOW
each_type() {
	local link_option="$2"
	in_batches "$1" print_types
}

print_types() {
	#if become
	local become_user="$become_user"
	[ -z "$become_user" ] || ! (launch stat ${link_option:+"$link_option"} -- "$@") >/dev/null 2>&1 || become_user=
	#end
	local path
	for path; do
		path_type "$link_option" "$path" && print_item "$r" || return
	done
}

# each_digest LIST ALGORITHM FOLLOW
each_digest() {
	local algorithm="$2" link_option="$3"
	in_batches "$1" print_digests
}

print_digests() {
	local path line
	if digest_lines "$@"; then
		local IFS="$NL"
		for line in $r; do
			[ "${line#* }" != ' /dev/null' ] || line=
			line=${line%% *}
			print_item "${line#\\}" || return
		done
		return
	fi
	for path; do
		path_digest "$algorithm" "$link_option" "$path" && print_item "$r" || return
	done
}

# digest_lines PATH...
# /dev/null stands for what has no digest. It fails if a file cannot be read, or
# if a name has more than one line, which BusyBox does not escape.
digest_lines() {
	local IFS="$US" path files= wanted=$#
	for path; do
		{ [ -f "$path" ] && { [ "$link_option" ] || [ ! -L "$path" ]; }; } || path=/dev/null
		absolute_path "$path"
		files=$files$r$US
	done
	# shellcheck disable=SC2086
	r=$(launch "${algorithm}sum" $files 2>/dev/null) || return
	IFS=$NL
	# shellcheck disable=SC2086
	set -- $r
	[ $# = "$wanted" ]
}
