# shellcheck shell=sh
# SELinux, through getenforce, setenforce, setsebool and semanage.

# selinux_mode to=enforcing|permissive|disabled [policy=] path= [at_boot=1] [needs_reboot=VARIABLE]
selinux_mode() {
	local to= policy= path= at_boot= needs_reboot= running "$@"
	[ -f "$path" ] || fail "Unable to find file $path" || return
	try getenforce || return
	running=$message
	case $running:$to in
	Disabled:disabled | [EP]*:[ep]*) store "$needs_reboot" '' ;;
	*) store "$needs_reboot" 1 ;;
	esac
	if [ "$policy" ] && ! grep -qxF "SELINUXTYPE=$policy" "$path"; then
		[ -e "/etc/selinux/$policy/policy" ] || fail "Policy $policy does not exist in /etc/selinux/" || return
		selinux_configure SELINUXTYPE "$policy" || return
	fi
	case $running:$to in
	Permissive:enforcing) change_with setenforce 1 ;;
	Enforcing:[pd]*) change_with setenforce 0 ;;
	esac || return
	grep -qx "SELINUX=$to" "$path" || selinux_configure SELINUX "$to" || return
	[ -z "$at_boot" ] || selinux_at_boot #if selinux_mode.at_boot
}

# selinux_configure NAME VALUE
selinux_configure() {
	r=$(awk 'BEGIN { line = ARGV[1] "=" ARGV[2]; name = "^" ARGV[1] "="; ARGC = 1 }
		$0 ~ name { $0 = line; found = 1 }
		{ print }
		END { if (!found) print line }' "$1" "$2" <"$path") || fail "cannot read $path" || return
	put_text "$path" "$r"
}

# As in Ansible, a node without grubby is left as it is.
selinux_at_boot() {
	command -v grubby >/dev/null || return 0
	try grubby --info=ALL || return
	r=$(printf '%s\n' "$message" | grep '^args=')
	if [ "$to" = disabled ]; then
		! printf %s "$r" | grep -qv '[" ]selinux=0[" ]' || change_with grubby --update-kernel=ALL --args selinux=0
	else
		! printf %s "$r" | grep -q '[" ]selinux=0[" ]' || change_with grubby --update-kernel=ALL --remove-args selinux=0
	fi
}

has_selinux() {
	case $offline$(launch getenforce 2>/dev/null) in '' | Disabled) fail 'SELinux is disabled on this host.' ;; esac
}

# change_policy OBJECT ARG...
change_policy() {
	local object="$1"
	shift
	change_with semanage "$object" ${no_reload:+-N} "$@"
}

# selinux_ports ports=LIST protocol= type= [absent=1] [only_local=1] [offline=1] [no_reload=1]
selinux_ports() {
	local ports= protocol= type= absent= only_local= offline= no_reload= listed port IFS="$US" "$@"
	has_selinux && try semanage port -l -n ${only_local:+-C} || return
	listed=$message
	for port in $ports; do
		r=$(printf '%s\n' "$listed" | awk "$selinux_ports_awk" "$type" "$protocol" "$port")
		case $absent:$r in
		1:same) change_policy port -d -p "$protocol" -- "$port" ;;
		:other) change_policy port -m -t "$type" -p "$protocol" -- "$port" ;;
		:) change_policy port -a -t "$type" -p "$protocol" -- "$port" ;;
		esac || return
	done
}

# selinux_boolean name= [on=1] [persistent=1] [offline=1]
selinux_boolean() {
	local name= on= persistent= offline= to=off "$@"
	[ -z "$on" ] || to=on
	has_selinux || return
	if [ "$persistent" ]; then
		try semanage boolean -l -n || return
		r=$(printf '%s\n' "$message" | awk -F '[ (,)]+' 'BEGIN { name = ARGV[1]; ARGC = 1 } $1 == name { print $3 }' "$name")
		[ "$r" ] || fail "SELinux boolean $name is not defined in persistent policy" || return
		[ "$r" = $to ] || change_with setsebool -P -- "$name" $to
	elif [ "$(launch getenforce)" != Disabled ]; then
		try getsebool -- "$name" || return
		[ "${message##* }" = $to ] || change_with setsebool -- "$name" $to
	fi
}

# selinux_context target= kind= [type=|substitute=] [user=] [level=] [absent=1] [offline=1] [no_reload=1]
selinux_context() {
	local target= kind= type= user= level= substitute= absent= offline= no_reload= label like "$@"
	has_selinux && try semanage fcontext -l -n || return
	like=$(printf '%s\n' "$message" | awk "$selinux_contexts_awk" "$target" "$kind")
	table_entry "$like" label
	label=$r
	table_entry "$like" substitute
	like=$r
	if [ "$absent" ]; then
		if [ "$label" ] && [ -z "$substitute" ]; then
			change_policy fcontext -d -f "$kind" -- "$target" || return
		fi
		if [ "$like" ] && [ -z "$type" ] && [ "${substitute:-$like}" = "$like" ]; then
			change_policy fcontext -d -e "$like" -- "$target"
		fi
	elif [ "$substitute" ]; then
		r=-a
		[ -z "$like" ] || r=-m
		[ "$like" = "$substitute" ] || change_policy fcontext "$r" -e "$substitute" -- "$target"
	else
		case $label in
		*:*:*:*) r=${label#*:*:*:} && level=${level:-$r} user=${user:-${label%%:*}} r=-m ;;
		'') r=-a ;;
		*) r=-m ;;
		esac
		[ "$label" = "$user:object_r:$type:$level" ] ||
			change_policy fcontext "$r" -f "$kind" -t "$type" -s "${user:-system_u}" -r "${level:-s0}" -- "$target"
	fi
}
