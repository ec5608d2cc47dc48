# shellcheck shell=sh

# wait_for [path= | host= port= connect=] [gone=1] [regexp=] timeout= [delay=] [pause=]
#     [otherwise=MESSAGE] [elapsed=VARIABLE]
wait_for() {
	local path= host= port= connect= gone= regexp= timeout= delay=0 pause= otherwise= elapsed= began left met= "$@"
	[ -z "$check" ] || { skipped=1 && return; } #if check
	#if wait_for.port
	case $host${host:+:}$port in '' | *:*[0-9]) ;; *) fail "'$port' is not a port" || return ;; esac
	#end
	began=$(date +%s)
	sleep "$delay"
	[ "$pause" ] || { sleep "$timeout" && met=1; }
	while [ -z "$met" ] && left=$((began + timeout - $(date +%s))) && [ "$left" -gt 0 ]; do
		if is_ready; then met=1; fi
		[ -z "$gone" ] || if [ "$met" ]; then met=; else met=1; fi #if wait_for.gone
		[ -z "$settled" ] || return 1 #if wait_for.regexp
		[ "$met" ] || sleep "$pause"
	done
	store "$elapsed" $(($(date +%s) - began)) #if wait_for.elapsed
	[ "$met" ] || fail "$otherwise"
}

# A POSIX shell cannot open a socket, but bash can.
# shellcheck disable=SC2016
is_ready() {
	#if wait_for.port
	if [ "$host" ]; then
		try timeout $((left < connect ? left : connect)) bash -c ': <"/dev/tcp/$0/$1"' "$host" "$port" || return
		[ -z "$regexp" ] || is_greeted #if wait_for.regexp
		return
	fi
	#end
	try test -e "$path" || return
	[ -z "$regexp" ] || holds_match launch cat -- "$path" #if wait_for.regexp
}

# Listens until the server has said the right thing, or has hung up.
# shellcheck disable=SC2016
is_greeted() {
	local heard listener
	scratch
	heard=$r
	true >"$heard"
	timeout "$left" bash -c 'exec cat <"/dev/tcp/$0/$1"' "$host" "$port" >>"$heard" 2>/dev/null &
	listener=$!
	while sleep 0.1 && kill -0 $listener 2>/dev/null; do
		if holds_match cat "$heard"; then kill $listener 2>/dev/null; fi
	done
	wait $listener
	holds_match cat "$heard"
}

# holds_match COMMAND...
holds_match() {
	{
		printf 'regexp=%s\377text=' "$regexp"
		"$@" 2>/dev/null | tr '\000\377' '??'
		printf '\377'
	} | run_awk 'END { exit !matchesProgram(Arg["regexp"], Arg["text"]) }'
}
