# shellcheck shell=sh

# find_paths in=LIST [depth=] [type=] [names=LIST] [except=LIST] [hidden=1] [follow=1]
#     [size=BOUND] [age=BOUND age_of=STAT-FORMAT] [regexp= [whole=1]]
#     [paths=VARIABLE] [examined=VARIABLE]
# A bound is a number, with + for "at least" or - for "at most".
find_paths() {
	local in= depth=0 type= names= except= hidden= follow= size= age= age_of= regexp= whole= paths= examined= "$@"
	local IFS="$US" folder found= seen=0 now
	[ -z "$age" ] || now=$(date +%s) #if find_paths.age
	for folder in $in; do
		[ ! -d "$folder" ] || search_folder "${folder%/}" 1 || return
	done
	store "$paths" "$found"
	store "$examined" "$seen"
}

# search_folder PATH LEVEL
search_folder() {
	local folder="$1" level="$2" entry
	[ -z "$become_user" ] || { (launch test -r "$folder/") && can_enter "$folder/"; } || return 0 #if become
	set +f
	set -f -- "$folder"/.[!.]* "$folder"/..?* "$folder"/*
	for entry; do
		is_there "$entry" || continue
		seen=$((seen + 1))
		is_wanted "$entry" || continue
		fits_list "$entry" || return
		found=$found$entry$US
	done
	[ "$level" != "$depth" ] || return 0
	for entry; do
		if [ -z "$follow" ] && [ -L "$entry" ]; then continue; fi
		[ ! -d "$entry" ] || search_folder "$entry" "$((level + 1))" || return
	done
}

# is_wanted PATH
is_wanted() {
	case ${1##*/} in .*) [ "$hidden" ] || return ;; esac
	[ -z "$names" ] || matches_any "${1##*/}" "$names" || return
	! matches_any "${1##*/}" "$except" || return
	absolute_path "$1"
	set -- "$r"
	path_type '' "$1" #if !become
	listed_type "$1" #if become
	[ "${type:-$r}" = "$r" ] || return
	#if find_paths.size
	if [ "$size" ] && [ "$r" = file ]; then
		is_within "$(stat -c %s "$1")" "$size" || return
	fi
	#end
	[ -z "$age" ] || is_within "$((now - $(stat -c "$age_of" "$1")))" "$age" || return #if find_paths.age
	[ -z "$regexp" ] || has_content "$1" #if find_paths.regexp
}

# listed_type PATH
# Is path_type in a folder that the call's user is known to see into.
listed_type() {
	local become_user=
	path_type '' "$1"
}

# has_content PATH
# awk cannot keep a NUL, so another control character stands for it.
has_content() {
	[ "$({
		printf 'regexp=%s\377whole=%s\377file=' "$regexp" "$whole"
		(launch cat "$1") 2>/dev/null | tr '\000\377' '\001\376'
	} | run_awk "$contains_awk")" = 1 ]
}

# matches_any NAME PATTERNS
# As in Python, a backslash in a pattern, and a caret after "[", are themselves.
matches_any() {
	local pattern
	for pattern in $2; do
		case $pattern in *\\* | *\[^*) pattern=$(printf %s "$pattern" | sed 's/\\/\\\\/g; s/\[^/[\\^/g') ;; esac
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
