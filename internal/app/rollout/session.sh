# shellcheck shell=sh
# shellcheck disable=SC1007,SC2154,SC3043
# The host's end of a session. It arrives on the standard input of "sh -s", and
# a last line calls serve, so that it does nothing if it is cut short. Requests
# follow on the same input, and each answer starts with $mark.

answer() { printf '\n%s %s\n' "$mark" "$*"; }

refuse() {
	answer refused "$*"
	exit 1
}

# serve MARK HOLDER NAME
# With no holder it writes nothing, and takes no lock. With no name it is only for errands.
serve() {
	local request
	mark=$1 holder=$2 box= state=${ROLEC_STATE_DIR:-/var/lib/rolec}
	exec 2>&1
	for request in flock setsid timeout sha256sum head; do
		command -v "$request" >/dev/null || refuse "install $request first"
	done
	[ -z "$holder" ] || take_lock
	[ -z "$3" ] || compare_names "$3"
	[ ! -e "$state/rollout.hook" ] || answer hook-owed "$(cat "$state/rollout.hook")"
	answer ready
	# rolec sends empty lines meanwhile. Without them it is gone, and must not keep the lock.
	# shellcheck disable=SC2016
	while request=$(timeout 60 sh -c 'read -r line && echo "$line"'); do
		# shellcheck disable=SC2086
		case $request in
		ping) answer 'done' ;;
		apply\ * | converse\ * | await_reboot\ * | inspect_boot | deliver\ *) $request ;;
		owe-hook\ *) { echo "${request#* }" >"$state/rollout.hook" && answer 'done'; } || refuse "cannot write to $state" ;;
		settle-hook) { rm -f "$state/rollout.hook" && answer 'done'; } || refuse "cannot write to $state" ;;
		esac
	done
	exit 0
}

take_lock() {
	(umask 077 && mkdir -p "$state" && true >>"$state/rollout.lock") 2>/dev/null ||
		refuse "cannot write to $state: set become, or set ROLEC_STATE_DIR on the host"
	exec 8>>"$state/rollout.lock"
	if ! flock -n 8; then
		answer busy "$(cat "$state/rollout.lock")"
		exit 1
	fi
	[ ! -s "$state/reboot/rollout" ] || honour_reboot
	printf '%s\n' "$holder" >"$state/rollout.lock"
}

# await_reboot SECONDS NOTE...
# Keeps the host for this rollout, as no lock outlasts a reboot. $state/reboot is a
# link to the place at which the run has stopped, so the note goes when that does.
await_reboot() {
	{
		rm -f "$state/reboot/wanted" && printf '%s\n' "$holder" $(($(date +%s) + $1)) "$*" >"$state/reboot/rollout" &&
			sync "$state/reboot/rollout" "$state/reboot/"
	} || refuse "cannot write to $state"
	answer 'done'
}

# Turns away all but the rollout that waits, unless that has given up or was cut off.
honour_reboot() {
	local waiter deadline note
	if [ "$(systemctl is-system-running 2>/dev/null)" = stopping ]; then
		answer going-down
		exit 1
	fi
	{ read -r waiter && read -r deadline && read -r note; } <"$state/reboot/rollout" || return 0
	if [ "$waiter" != "$holder" ] && [ "$(date +%s)" -lt "$deadline" ] && ! was_wanted_a_minute_ago; then
		answer awaited "$waiter"
		exit 1
	fi
	answer reboot-noted "$note"
}

# If another rollout could come here that long ago, in this boot, so could the one that waits.
was_wanted_a_minute_ago() {
	local boot now first_boot= first=
	read -r boot </proc/sys/kernel/random/boot_id
	IFS=. read -r now _ </proc/uptime
	[ ! -s "$state/reboot/wanted" ] || read -r first_boot first <"$state/reboot/wanted"
	[ "$first_boot" = "$boot" ] || { first=$now && echo "$boot $now" >"$state/reboot/wanted"; }
	[ $((now - first)) -ge 60 ]
}

# compare_names NAME
# Tells of the other hosts of the inventory that have had this state folder.
compare_names() {
	local name known=
	[ ! -r "$state/rollout.names" ] || while read -r name; do
		if [ "$name" = "$1" ]; then known=1; else answer alias "$name"; fi
	done <"$state/rollout.names"
	[ "$known" ] || [ -z "$holder" ] || (umask 077 && echo "$1" >>"$state/rollout.names") || refuse "cannot write to $state"
}

# apply SIZE SHA256 FLAG...
apply() {
	local size="$1" digest="$2  -" script=
	shift 2
	answer send
	if [ "$holder" ]; then
		if ! (umask 077 && timeout 600 head -c "$size" >"$state/apply.new") || [ "$(sha256sum <"$state/apply.new")" != "$digest" ]; then
			rm -f "$state/apply.new"
			refuse "the script did not reach $state whole, and was not run"
		fi
		mv -f "$state/apply.new" "$state/apply.sh" || refuse "cannot write to $state"
		set -- "$state/apply.sh" "$@"
	else
		script=$(timeout 600 head -c "$size" && echo .)
		script=${script%.}
		[ "$(printf %s "$script" | sha256sum)" = "$digest" ] || refuse 'the script did not arrive whole, and was not run'
		set -- -s -- "$@"
	fi
	exec 7<&0
	{
		[ -z "$box" ] || exec 5<>"$box/replies"
		printf %s "$script" 5>&- | setsid sh "$@" 2>&1 5>&- 7<&- 8>&- &
		supervise $!
		[ -z "$box" ] || rm -rf "$box"
		answer exit "$status"
	} | {
		# A run goes on when the connection is lost: to stop might leave a service down.
		trap '' HUP PIPE
		cat 2>/dev/null || cat >/dev/null
	}
}

# converse SIZE SHA256 FLAG...
# Is apply for a script that reads replies from a named pipe.
converse() {
	{ box=$(mktemp -d) && mkfifo -m 600 "$box/replies"; } || refuse 'cannot make a named pipe in a temporary folder'
	trap 'rm -rf "$box"' EXIT
	export ROLEC_REPLIES="$box/replies"
	apply "$@"
	unset ROLEC_REPLIES
	box=
	trap - EXIT
}

# supervise PID
# Sets $status to that of a run.
supervise() {
	local watcher=
	relay "$1" <&7 >/dev/null 2>&1 8>&- &
	set -- "$1" $!
	exec 5>&-
	if [ "$box" ]; then
		watch_relay "$2" >/dev/null 2>&1 7<&- 8>&- &
		watcher=$!
	fi
	wait "$1"
	status=$?
	# shellcheck disable=SC2086
	kill "$2" $watcher 2>/dev/null
	wait "$2" 2>/dev/null
}

# relay PID
# Ends the run if rolec says "stop", and hands it each "reply SIZE WORD...", with so many further bytes.
# It is the pipe's only writer, so a run that waits for a reply learns when it ends.
relay() {
	local request size rest
	while read -r request size rest; do
		case $request in
		stop) kill -TERM "-$1" ;;
		reply)
			printf '%s %s\n' "$size" "$rest" >&5
			[ "$size" = 0 ] || { echo reading >"$box/heard" && timeout 600 head -c "$size" >&5; } || return
			;;
		esac
		[ -z "$box" ] || true >"$box/heard"
	done
}

# watch_relay PID
# Ends the relay if rolec has fallen silent, since a run must not wait for it for good.
watch_relay() {
	trap 'kill $!; exit' TERM
	while sleep 30 & wait $!; do
		[ -s "$box/heard" ] || rm "$box/heard" || break
	done
	kill "$1"
}
