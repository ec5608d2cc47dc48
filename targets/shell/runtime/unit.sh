# shellcheck shell=sh

# systemd_unit [name=] [to=start|stop|restart|reload] [enabled=yes|no] [masked=yes|no]
#     [daemon_reload=1] [daemon_reexec=1] [no_block=1] [force=1] [scope=] [properties=VARIABLE]
systemd_unit() {
	local masked= daemon_reexec= properties= #if systemd_unit.masked systemd_unit.daemon_reexec systemd_unit.properties
	local no_block= force= scope= #if systemd_unit.no_block systemd_unit.force systemd_unit.scope
	local name= to= enabled= daemon_reload= shown "$@"
	#if systemd_unit.scope
	if [ "$scope" ] && [ "$daemon_reload" ]; then
		daemon_reload=
		[ "$check" ] || ask_systemd daemon-reload || return
	fi
	#end
	# An image that is being built has no systemd to reload, but can have units enabled.
	reload_systemd "$daemon_reload" || [ ! -d /run/systemd/system ] || return
	[ -z "$daemon_reexec" ] || [ "$check" ] || ask_systemd daemon-reexec || return #if systemd_unit.daemon_reexec
	[ "$name" ] || [ "$to$enabled" ] || return 0 #if !systemd_unit.masked
	[ "$name" ] || [ "$to$enabled$masked" ] || return 0 #if systemd_unit.masked
	case $name in '' | *[*?[]*) fail "'$name' is not the name of one unit" || return ;; esac #if apply loose_unit
	ask_systemd show -- "$name" #if !apply
	#if apply
	# To cut a value out of all the properties takes the shell five times as long as systemctl runs.
	set -- --property=LoadState,ActiveState
	[ -z "$properties" ] || set -- #if systemd_unit.properties
	ask_systemd show "$@" -- "$name"
	#end
	shown=$NL$message$NL
	store "$properties" "$message" #if systemd_unit.properties
	[ -z "$masked" ] || mask_unit || return #if systemd_unit.masked
	#if apply
	# An earlier task of a dry run might have made the unit.
	case $dry_run:$count_changed:${to:-$enabled}$shown in
	1:[1-9]*:[a-z]*"${NL}LoadState=not-found"*) changed=1 && return ;;
	esac
	#end
	case ${to:-$enabled}$shown in
	[a-z]*"${NL}LoadState=not-found"*) fail "Could not find the requested service $name: host" || return ;;
	esac
	if [ "$enabled" ]; then
		r=no
		! ask_systemd is-enabled -- "$name" || case $message in enabled-runtime | indirect | alias) ;; *) r=yes ;; esac
		[ "$r" = "$enabled" ] || change_unit enable || return #if !disables
		[ "$r$enabled" != noyes ] || change_unit enable || return #if disables
		[ "$r$enabled" != yesno ] || change_unit disable || return #if disables
	fi
	[ "$to" ] || return 0
	r=${shown#*"$NL"ActiveState=}
	case $to:$r in
	start:activ*) ;;
	stop:activ* | stop:deactivating*) change_unit stop ;; #if stops
	stop:[a-z]*) ;; #if stops
	*:activ*) change_unit "$to" ;;
	*:[a-z]*) change_unit start ;;
	*) fail "Service is in unknown state:$shown" ;;
	esac
}

mask_unit() {
	ask_systemd is-enabled -- "$name"
	case $masked:$message in
	yes:masked) ;;
	yes:*) change_unit mask ;;
	no:masked) change_unit unmask ;;
	esac
}

# change_unit VERB
change_unit() {
	changing || return 0
	ask_systemd "$1" -- "$name" && return
	detail=$(systemctl status -n 0 -- "$name" 2>&1; journalctl -q -n 20 -u "$name" 2>&1)
	fail "Unable to $1 service $name: $message"
}

# ask_systemd ARGUMENT...
# Runs systemctl, whose answer is then in $message.
ask_systemd() {
	#if systemd_unit.no_block systemd_unit.force systemd_unit.scope
	set -- ${scope:+"--$scope"} ${no_block:+--no-block} ${force:+--force} "$@"
	#end
	#if systemd_unit.scope
	if [ "$scope" ]; then
		# shellcheck disable=SC2016
		try sh -c 'export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/run/user/$(id -u)}"; exec systemctl "$@"' sh "$@"
		return
	fi
	#end
	try systemctl "$@"
}
