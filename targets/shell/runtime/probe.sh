# shellcheck shell=sh
# Looking at paths, which are absolute. Each function answers in $r, and its
# FOLLOW is -L to follow a symbolic link, or empty.

path_exists() {
	r=1
	[ -e "$1" ] || r=
	! is_closed "$1" -L || r= #if become
}

# path_type FOLLOW PATH
path_type() {
	r= #if become
	! is_closed "$2" "$1" || fail 'Permission denied' || return #if become
	if [ -z "$1" ] && [ -L "$2" ]; then
		r='link'
	elif [ -f "$2" ]; then
		r='file'
	elif [ -d "$2" ]; then
		r='directory'
	elif [ -c "$2" ]; then
		r='character'
	elif [ -b "$2" ]; then
		r='block'
	elif [ -p "$2" ]; then
		r='fifo'
	elif [ -S "$2" ]; then
		r='socket'
	else
		r=
		while contains "$2" / && [ ! -e "$2" ]; do set -- "$1" "${2%/*}"; done
		[ -e "$2" ] || return 0
		[ -d "$2/" ] || fail 'Not a directory' || return
		[ -x "$2/" ] || fail 'Permission denied'
	fi
}

# path_status FORMAT FALLBACK FOLLOW PATH
path_status() {
	{ r=$(stat ${3:+"$3"} -c "$1" "$4"); } 2>/dev/null && [ "$r" != UNKNOWN ] || r=$2
}

# path_time FORMAT FOLLOW PATH
# The format gives what time.awk reads.
path_time() {
	path_status "$1" '0 .000000000' "$2" "$3"
	r=$(echo "$r" | awk "$time_awk") || fail 'cannot run awk'
}

# path_permissions FOLLOW PATH
path_permissions() {
	path_status %a 0 "$@"
	r=$((0$r))
}

# path_digest ALGORITHM FOLLOW PATH
path_digest() {
	r=
	if [ -z "$2" ] && [ -L "$3" ]; then return 0; fi
	[ -z "$become_user" ] || (launch test -r "$3") || return 0 #if become
	if [ -f "$3" ] && [ -r "$3" ]; then
		r=$("${1}sum" <"$3") || fail "cannot read $3" || return
	fi
	r=${r%% *}
}

path_target() {
	r=$(readlink "$1") || r=
}

# BusyBox has no -m, which goes on past a missing directory.
path_resolved() {
	r=$(readlink -m "$1" 2>/dev/null || readlink -f "$1") || r=
}

# path_allows -r|-w|-x PATH
path_allows() {
	r=1
	#if become
	if [ "$become_user" ]; then
		(launch test "$@") || r=
		return 0
	fi
	#end
	test "$@" || r=
}

path_base64() {
	r=$(launch base64 -w 0 "$1" 2>&1) || fail "$r"
}

# path_mime PATH
path_mime() {
	r=$(launch file -b --mime-type --mime-encoding "$1" 2>/dev/null) || r=
	case $r in */*'; charset='*) ;; *) r='unknown; charset=unknown' ;; esac
}
