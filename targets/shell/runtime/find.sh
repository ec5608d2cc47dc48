# shellcheck shell=sh

# find_paths in=LIST [depth=] [type=] [names=LIST] [except=LIST] [hidden=1] [follow=1]
#     [size=BOUND] [age=BOUND age_of=STAT-FORMAT] [regexp= [whole=1]]
#     [paths=VARIABLE] [examined=VARIABLE]
# A bound is a number, with + for "at least" or - for "at most".
find_paths() {
	local in= depth=0 type= names= except= hidden= follow= size= age= age_of= regexp= whole= paths= examined= "$@"
	local IFS="$US" seen=0
	names=$(as_patterns "$names") #if find_paths.names
	except=$(as_patterns "$except") #if find_paths.except
	printed_list search_folders || return
	#if find_paths.size find_paths.age
	local now format="%f %s $age_of" fallback=gone link_option=
	[ -z "$size$age" ] || { now=$(date +%s) && in_batches "$r" print_within_bounds; } || return
	#end
	[ -z "$regexp" ] || in_batches "$r" print_containing || return #if find_paths.regexp
	store "$paths" "$r"
	store "$examined" "$seen"
}

# as_patterns LIST
# As in Python, a backslash in a pattern, and a caret after "[", are themselves.
as_patterns() {
	case $1 in
	*\\* | *\[^*) printf %s "$1" | sed 's/\\/\\\\/g; s/\[^/[\\^/g' ;;
	*) printf %s "$1" ;;
	esac
}

search_folders() {
	local folder
	for folder in $in; do
		normal_prefix "$folder"
		[ ! -d "$folder" ] || search_folder "${folder%/}" 1 "$r" || return
	done
}

# normal_prefix FOLDER
# Sets r to what comes before the names in it, once "." and ".." are taken out.
normal_prefix() {
	local IFS=/ part root=
	case $1 in // | //[!/]*) root=// ;; /*) root=/ ;; esac
	r=/
	for part in $1; do
		case $part in
		'' | .) ;;
		..) case $r in / | */../) [ "$root" ] || r=$r../ ;; *) r=${r%/*/}/ ;; esac ;;
		*) r=$r$part/ ;;
		esac
	done
	r=$root${r#/}
}

# search_folder PATH LEVEL PREFIX
search_folder() {
	local folder="$1" level="$2" prefix="$3" entry name
	[ -z "$become_user" ] || { (launch test -r "$folder/") && can_enter "$folder/"; } || return 0 #if become
	set +f
	set -f -- "$folder"/.[!.]* "$folder"/..?* "$folder"/*
	for entry; do
		is_there "$entry" || continue
		seen=$((seen + 1)) name=${entry##*/}
		! is_there "$prefix$name" || ! is_wanted "$prefix$name" "$name" || print_item "$prefix$name" || return
	done
	[ "$level" != "$depth" ] || return 0
	for entry; do
		if [ -z "$follow" ] && [ -L "$entry" ]; then continue; fi
		[ ! -d "$entry" ] || search_folder "$entry" "$((level + 1))" "$prefix${entry##*/}/" || return
	done
}

# is_wanted PATH NAME
is_wanted() {
	case $2 in .*) [ "$hidden" ] || return ;; esac
	[ -z "$names" ] || matches_any "$2" "$names" || return #if find_paths.names
	! matches_any "$2" "$except" || return #if find_paths.except
	path_type '' "$1" #if !become
	listed_type "$1" #if become
	[ "${type:-$r}" = "$r" ]
}

# listed_type PATH
# Is path_type in a folder that the call's user is known to see into.
listed_type() {
	local become_user=
	path_type '' "$1"
}

# print_within_bounds PATH...
# The size holds only for a regular file, whose type is 8.
print_within_bounds() {
	local IFS="$NL" line bytes
	status_lines "$@"
	for line in $r; do
		bytes=${line#* }
		if case $line in
			=gone) false ;;
			=8*) [ -z "$size" ] || is_within "${bytes% *}" "$size" ;;
			esac && { [ -z "$age" ] || is_within "$((now - ${line##* }))" "$age"; }; then
			print_item "$1" || return
		fi
		shift
	done
}

# print_containing PATH...
# A file that holds the separator gives too many answers, and is not UTF-8.
print_containing() {
	local IFS="$NL" answers answer
	printf '\377\376\377' >"$work/between" || fail "cannot write to $work" || return
	answers=$({
		printf '%s\377' "$regexp" "$whole"
		# awk cannot keep a NUL, so another control character stands for it.
		print_files "$@" 2>/dev/null | tr '\000' '\001'
	} | run_awk "$contains_awk") || fail "${answers##*"$NL"}" || return
	if [ "${#answers}" = $((2 * $# - 1)) ]; then
		for answer in $answers; do
			[ "$answer" = 0 ] || print_item "$1" || return
			shift
		done
	elif [ $# != 1 ]; then
		for answer; do print_containing "$answer" || return; done
	fi
}

# print_files PATH...
# Follows each with the separator, which another user cannot read.
print_files() {
	local IFS="$US" path files=
	for path; do
		absolute_path "$path"
		files=$files$r$US$work/between$US
		[ -z "$become_user" ] || { (launch cat "$r"); printf '\377\376\377'; } #if become
	done
	[ -z "$become_user" ] || return 0 #if become
	# shellcheck disable=SC2086
	cat $files
}

# matches_any NAME PATTERNS
matches_any() {
	local pattern
	for pattern in $2; do
		# shellcheck disable=SC2254
		case $1 in $pattern) return 0 ;; esac
	done
	return 1
}

# is_within NUMBER BOUND
is_within() {
	case $2 in
	-*) [ "$1" -le "${2#-}" ] ;;
	*) [ "$1" -ge "${2#+}" ] ;;
	esac
}
