# shellcheck shell=sh
# Downloads. The feature "response" is for what needs the server's headers.

# fetch url= path= [checksum=ALGORITHM:HEX] [force=1] [backup=1] [mode=] [owner=] [group=] [selabel=]
#     [written=VARIABLE] [backup_path=VARIABLE] [summary=VARIABLE] [status=VARIABLE]
#     and the options of download
fetch() {
	local headers= user= password= basic= cert= key= insecure= direct= no_netrc= keep_encoding= #if transfer
	local since= answer=0 answer_name= answer_size= status= summary= written= #if response
	local validate= backup= backup_path= #if validate backup
	local selabel= #if labels
	local url= path= checksum= force= timeout=10 mode= owner= group= "$@"
	#if response
	store "$written" "$path"
	store "$status" 0
	store "$summary" 'file already exists'
	#end
	[ -z "$checksum" ] || resolve_checksum || return #if loose_checksum
	[ "$checksum$force" ] || [ ! -f "$path" ] || since=$(date -ur "$path" '+%a, %d %b %Y %T GMT') #if response
	if [ -f "$path" ] && [ "$checksum" ] && [ -z "$force" ] && is_pinned "$path"; then
		set_attributes "$path" || return
		[ -z "$changed" ] || store "$summary" 'file already exists but file attributes changed' #if fetch.summary
		return
	fi
	#if apply
	# Under --check, an earlier step may only have pretended to start the server.
	if [ "$dry_run" ] && [ "$check" ] && { [ ! -e "$path" ] || { [ "$checksum" ] && [ -f "$path" ] && [ -z "$force" ]; }; }; then
		store "$summary" 'OK (unknown bytes)' #if fetch.summary
		changed=1
		return
	fi
	#end
	download "$url" || return #if !response
	#if response
	download "$url"
	set -- $?
	[ "$answer" = 200 ] || store "$status" "$answer"
	if [ "$answer" = 304 ] && [ "$since" ]; then
		store "$summary" 'HTTP Error 304: Not Modified'
		detail=
		return
	fi
	[ "$1" = 0 ] || return
	store "$summary" "OK (${answer_size:-unknown} bytes)"
	[ ! -d "$path" ] || path=${path%/}/$answer_name
	store "$written" "$path"
	#end
	[ -z "$checksum" ] || is_pinned "$work/content" || fail "The checksum for $path did not match ${checksum#*:}; it was $r." || return
	{ [ -L "$path" ] && cmp -s "$path" "$work/content"; } || #if response
		install_file "$path" "$work/content" record || return
	[ "$check" ] || store "$status" "$answer" #if response
}

# is_pinned PATH
is_pinned() {
	has_digest "$1" "${checksum%%:*}" "${checksum#*:}"
}

# Makes $checksum a plain ALGORITHM:HEX, looking the file up if it has the URL of a list.
resolve_checksum() {
	local algorithm="${checksum%%:*}" digest="${checksum#*:}" answer answer_name answer_size
	local pinned= #if pinned
	case $algorithm in md5 | sha1 | sha224 | sha256 | sha384 | sha512) ;; *) fail "cannot check a digest of the kind $algorithm" || return ;; esac
	case $digest in
	*://*)
		download "$digest" || return
		name_in_url "$url"
		digest=$(name=$r awk '
			{ sub(/\r$/, "") }
			NF { lines++; only = NF == 1 ? $1 : ""; digest = $1; name = $0 }
			NF > 1 && !/^[^ ]+ \(.*\) = / { sub(/^ *[^ ]+ [ *]?[.\/]*/, "", name) }
			/^[^ ]+ \(.*\) = / { digest = $NF; sub(/^[^ ]+ \([.\/]*/, "", name); sub(/\) = [^ ]+$/, "", name) }
			NF > 1 && name "" == ENVIRON["name"] "" && found == "" { found = digest }
			END { print lines == 1 && only != "" ? only : found }' "$work/content")
		[ "$digest" ] || fail "Unable to find a checksum for file '$r' in '${checksum#*:}'" || return
		;;
	esac
	checksum=$algorithm:$(printf %s "$digest" | tr -cd 0-9A-Za-z | tr A-F a-f)
}

# name_in_url URL
name_in_url() {
	r=${1%%[?#]*}
	case $r in *://*) r=${r#*://}/ && r=${r#*/} && r=${r%/} ;; esac
	r=${r##*/}
	r=${r:-index.html}
}

# download URL
# Leaves the body in $work/content, and so does not run as the call's user. It reads
# the caller's timeout= [headers=LIST]
# [user= password= [basic=1]] [cert=] [key=] [insecure=1] [direct=1]
# [no_netrc=1] [keep_encoding=1] [pinned=], and $since.
download() {
	[ -z "$pinned" ] || { download_pinned "$1"; return; } #if pinned
	local become_user= #if become
	#if response
	local address="$1" outcome
	true >"$work/response"
	#end
	true >"$work/content"
	if command -v curl >/dev/null; then
		set -- "$@" -D "$work/response" ${since:+-H "If-Modified-Since: $since"} #if response
		run_curl -fL --url "$@"
	else
		set -- -- "$1"
		#if response
		is_wget_safe "$2" || return
		set -- -S ${since:+--header "If-Modified-Since: $since"} "$@"
		#end
		#if transfer
		[ -z "$user$cert$no_netrc" ] || fail 'this download needs curl' || return
		set -- ${insecure:+--no-check-certificate} ${direct:+-Y off} "$@"
		local IFS="$US" header
		for header in $headers; do set -- --header "$header" "$@"; done
		#end
		# A BusyBox that was built without -T crashes on it.
		! wget --help 2>&1 | grep -q -e -T || set -- -T "$timeout" "$@"
		try wget -nv -t 1 -U ansible-httpget -O "$work/content" "$@"
	fi
	#if response
	outcome=$?
	# wget prints the headers among its messages.
	[ -s "$work/response" ] || printf '%s\n' "$message" >"$work/response"
	read_response "$address" <"$work/response" || return
	[ "$outcome" = 0 ] || detail=$message message='Request failed'
	[ "$outcome" = 0 ] || [ "$answer" != -1 ] || { explain_failure "$detail" && message="$message: $r" detail=; } #if wording
	return "$outcome"
	#end
}

# run_curl ARG...
# Adds the options of download.
run_curl() {
	#if transfer
	# In a file, a token or password stays out of the list of processes.
	list_join "$headers" "$NL"
	printf '%s\n' "$r" >"$work/headers" || fail "cannot write to $work" || return
	[ -z "$user" ] || printf '%s\n' "$user:$password" | sed 's/[\\"]/\\&/g; s/.*/user "&"/' >"$work/credentials" ||
		fail "cannot write to $work" || return
	[ -z "$user" ] || [ "$basic" ] || set -- "$@" --anyauth
	set -- "$@" ${headers:+-H "@$work/headers"} ${user:+-K "$work/credentials"} ${cert:+--cert "$cert"} ${key:+--key "$key"} \
		${insecure:+-k} ${direct:+--noproxy '*'} ${no_netrc:+--no-netrc-optional}
	#end
	try curl -qsSg -A ansible-httpget --netrc-optional --connect-timeout "$timeout" -y "$timeout" -o "$work/content" "$@"
}

# explain_failure MESSAGE
# Words a failed connection as Ansible does. curl does not say why it failed, but bash does.
explain_failure() {
	local peer="${1#*Failed to connect to }" port
	r=${1%%"$NL"*}
	case $1 in 'curl: (7) Failed to connect to '*' port '*) ;; *) return 0 ;; esac
	port=${peer#* port }
	# shellcheck disable=SC2016
	case $(LC_ALL=C timeout 5 bash -c ': <"/dev/tcp/$0/$1"' "${peer%% *}" "${port%%[!0-9]*}" 2>&1) in
	*'Connection refused'*) r='<urlopen error [Errno 111] Connection refused>' ;;
	*'No route to host'*) r='<urlopen error [Errno 113] No route to host>' ;;
	*'Network is unreachable'*) r='<urlopen error [Errno 101] Network is unreachable>' ;;
	esac
}

# is_wget_safe URL
# BusyBox's wget may accept any certificate. It is the one that has no --version.
is_wget_safe() {
	case $1 in [Hh][Tt][Tt][Pp][Ss]:*) ;; *) return 0 ;; esac
	case $checksum in *://*) ;; ?*) return 0 ;; esac
	[ -z "$insecure" ] || return 0 #if transfer
	try wget --version || fail 'install curl, or give a checksum: this wget does not check certificates'
}

# read_response URL <HEADERS
# Sets $answer, $answer_name and $answer_size, from the last response of several.
read_response() {
	local IFS=" $CR" header value location="$1" named= encoding=
	answer=-1
	while read -r header value; do
		case $header in
		HTTP/*) answer=${value%% *} answer_size= named= encoding= ;;
		[Ll]ocation:) location=$value ;;
		[Cc]ontent-[Ll]ength:) answer_size=$value ;;
		[Cc]ontent-[Ee]ncoding:) encoding=$value ;;
		[Cc]ontent-[Dd]isposition:) named=$value ;;
		esac
	done
	case $answer in -1 | [1-5][0-9][0-9]) ;; *) answer=-1 ;; esac
	case $named in
	*filename=\"*) r=${named#*filename=\"} && r=${r%%\"*} ;;
	*filename=*) r=${named#*filename=} && r=${r%%[;"$CR"]*} ;;
	*) name_in_url "$location" ;;
	esac
	answer_name=${r##*/}
	[ -z "$keep_encoding" ] || return 0 #if transfer
	[ "$encoding$outcome$answer" = gzip0200 ] || return 0
	{ gzip -dc <"$work/content" >"$work/decoded" && mv "$work/decoded" "$work/content"; } || fail 'the response is not valid gzip'
}
