# shellcheck shell=sh
# Settings of the machine.

# change_with PROGRAM ARG...
change_with() {
	! changing || try "$@"
}

# put_text PATH TEXT
# Replaces a file's content, and keeps its attributes.
put_text() {
	local path="$1" mode= owner= group= validate= backup= backup_path=
	follow_link
	printf '%s\n' "$2" >"$work/text" || fail "cannot write $work/text" || return
	install_file "$path" "$work/text"
}

set_hostname() {
	try hostnamectl --static status || return
	[ "$message" = "$1" ] || change_with hostnamectl --pretty --static set-hostname -- "$1" || return
	[ "$(uname -n)" = "$1" ] || change_with hostnamectl --transient set-hostname -- "$1"
}

# set_clock [zone=] [local_rtc=yes|no]
set_clock() {
	local zone= local_rtc= shown "$@"
	try timedatectl show || return
	shown=$NL$message$NL
	#if set_clock.zone
	if [ "${1%%=*}" = zone ] && ! contains "$shown" "${NL}Timezone=$zone$NL"; then
		[ -f "/usr/share/zoneinfo/$zone" ] || fail "given timezone \"$zone\" is not available" || return
		change_with timedatectl set-timezone -- "$zone" || return
	fi
	#end
	[ -z "$local_rtc" ] || contains "$shown" "${NL}LocalRTC=$local_rtc$NL" || change_with timedatectl set-local-rtc "$local_rtc" #if set_clock.local_rtc
}

# kernel_module name= [absent=1] [at_boot=yes|no] -- PARAMETER...
kernel_module() {
	local name= absent= at_boot= loaded=
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
	case $name in '' | -* | *[!A-Za-z0-9_-]*) fail "'$name' is not the name of a kernel module" || return ;; esac
	try lsmod || return
	contains "$message" "$NL$(echo "$name" | tr - _) " && loaded=1
	grep -qs "/$name\.ko$" "/lib/modules/$(uname -r)/modules.builtin" && loaded=1
	case $absent:$loaded in
	:) change_with modprobe "$name" "$@" ;;
	1:1) change_with modprobe -r "$name" ;;
	esac || return
	[ -z "$at_boot" ] || module_at_boot "$@" #if kernel_module.at_boot
}

module_at_boot() {
	local listed="^ *$name *([#;].*)?$" option="^options $name +[^ ]+ *([#;].*)?$" wanted= parameter
	if [ "$at_boot" = no ]; then
		comment_out "$listed" /etc/modules-load.d && comment_out "$option" /etc/modprobe.d
		return
	fi
	grep -Eqrs "$listed" /etc/modules-load.d || put_text "/etc/modules-load.d/$name.conf" "$name" || return
	for parameter; do wanted=${wanted:+$wanted$NL}"options $name $parameter"; done
	r=$(grep -Ehrs "$option" /etc/modprobe.d | awk '{ print $1, $2, $3 }' | sort -u)
	[ "$r" != "$(printf '%s\n' "$wanted" | sort -u)" ] || return 0
	comment_out "$option" /etc/modprobe.d && put_text "/etc/modprobe.d/$name.conf" "$wanted"
}

# comment_out PATTERN FOLDER
comment_out() {
	local IFS="$NL" file
	# shellcheck disable=SC2013
	for file in $(grep -Elrs "$1" "$2"); do
		r=$(sed -E "/$1/s/^/#/" "$file") || fail "cannot read $file" || return
		put_text "$file" "$r" || return
	done
}

# generate_locales [absent=1] -- NAME...
generate_locales() {
	local absent= name stale= text
	[ "$1" = -- ] || absent=1
	shift $((1 + ${absent:-0}))
	[ -f /etc/locale.gen ] || fail '/etc/locale.gen is missing: install the package locales' || return
	text=$(cat /etc/locale.gen) || fail 'cannot read /etc/locale.gen' || return
	for name; do
		r=$(cat /usr/share/i18n/SUPPORTED /usr/local/share/i18n/SUPPORTED 2>/dev/null |
			awk 'BEGIN { name = ARGV[1]; ARGC = 1 } $1 == name { print $1, $2; exit }' "$name")
		if has_locale "$name"; then
			[ -z "$absent" ] || stale=1
		elif [ -z "$r" ]; then
			fail "The following locales you have entered are not available on your system: $name" || return
		else
			[ "$absent" ] || stale=1
		fi
		text=$(printf '%s\n' "$text" | awk "$locale_awk" "$name" "$r" "$absent") || fail 'awk failed' || return
	done
	[ "$stale" ] || return 0
	put_text /etc/locale.gen "$text" && change_with locale-gen
}

# The C library spells en_US.UTF-8 as en_US.utf8.
has_locale() {
	contains "$NL$(locale -a | tr -d - | tr '[:upper:]' '[:lower:]')$NL" "$NL$(printf %s "$1" | tr -d - | tr '[:upper:]' '[:lower:]')$NL"
}

# alternative name= path= [link=] [priority=] [followers=LIST] [selected=1|automatic=1|absent=1]
alternative() {
	local name= path= link= priority= followers= selected= automatic= absent= shown has "$@"
	shown=$(launch update-alternatives --display "$name" 2>/dev/null | awk "$alternatives_awk" "$path")
	table_entry "$shown" priority
	has=$r
	if [ "$absent" ]; then
		[ -z "$has" ] || change_with update-alternatives --remove "$name" "$path"
		return
	fi
	if [ -z "$has" ] || [ "${priority:-$has}" != "$has" ] || ! spread "$followers" has_followers; then
		[ -e "$path" ] || fail "Specified path $path does not exist" || return
		table_entry "$shown" link
		link=${link:-$r}
		[ "$link" ] || fail 'Needed to install the alternative, but unable to do so as we are missing the link' || return
		spread "$followers" install_alternative || return
	fi
	table_entry "$shown" current
	if [ "$selected" ] && [ "$r" != "$path" ]; then
		change_with update-alternatives --set "$name" "$path" || return
	fi
	table_entry "$shown" manual
	[ -z "$automatic" ] || [ -z "$r" ] || change_with update-alternatives --auto "$name"
}

# has_followers [LINK NAME PATH]...
has_followers() {
	[ $# -gt 0 ] || return 0
	[ "$(printf '%s\n' "$shown" | grep -c '^follower')" = $(($# / 3)) ] || return
	while [ $# -gt 0 ]; do
		# Red Hat's tool does not show a follower's link.
		contains "$shown$NL" "follower$TAB$2 $3 $1$NL" || contains "$shown$NL" "follower$TAB$2 $3 $NL" || return
		shift 3
	done
}

# install_alternative [LINK NAME PATH]...
install_alternative() {
	local left=$#
	set -- "$@" --install "$link" "$name" "$path" "${priority:-${has:-50}}"
	while [ "$left" -gt 0 ]; do
		set -- "$@" --slave "$1" "$2" "$3"
		shift 3
		left=$((left - 3))
	done
	change_with update-alternatives "$@"
}
