# shellcheck shell=sh
# The node's facts that are single values. Each node_ function prints a table, unless it says otherwise.

# gather COMMAND...
# The command prints the answer. It runs in a subshell, and says why it fails on stderr.
gather() {
	r=$("$@" 2>"$work/why") || fail "cannot gather facts: $(cat "$work/why")"
}

# gather_with_status VARIABLE COMMAND...
# The command prints a space and a status after its answer.
gather_with_status() {
	local into="$1"
	shift
	gather "$@" && store "$into" "${r##* }" && r=${r% *}
}

node_names() {
	r=$(uname -n) && rows nodename "$r" hostname "${r%%.*}" kernel "$(uname -r)" kernel_version "$(uname -v)"
}

# The first name with a dot among those of the host name's address.
node_domain() {
	local name names
	names=$(uname -n)
	if ! command -v getent >/dev/null; then
		r=$(hostname -f) && names=$r
	elif r=$(getent ahosts "$names") && r=$(getent hosts "${r%% *}"); then
		r=${r%%"$NL"*}
		names=${r#* }
	fi
	# shellcheck disable=SC2086
	set -- $names
	for name; do
		case $name in *.*) rows fqdn "$name" domain "${name#*.}" && return ;; esac
	done
	rows fqdn "$1"
}

# node_route 4|6
node_route() {
	ip -o link >/dev/null && default_route "$1"
}

# Asks the kernel how it would reach a public address. No packet is sent.
default_route() {
	r=8.8.8.8
	[ "$1" = 4 ] || r=2404:6800:400a:800::1012
	# shellcheck disable=SC2046
	set -- $(ip "-$1" route get $r)
	while [ $# -gt 1 ]; do
		case $1 in
		unreachable) break ;;
		src) rows address "$2" ;;
		dev) rows interface "$2" ;;
		via) rows gateway "$2" ;;
		esac
		shift
	done
}

node_processors() {
	rows nproc "$(nproc)"
	awk -F '\t*: ' -v OFS='\t' '
		$1 == "processor" { all++ }
		$1 == "physical id" && !seen[$2]++ { sockets++ }
		$1 == "cpu cores" && !cores { cores = $2 }
		$1 == "siblings" && !threads { threads = $2 }
		END {
			print "vcpus", all; print "count", sockets ? sockets : all; print "cores", cores ? cores : 1
			print "threads_per_core", cores ? int(threads / cores + .5) : 1
		}' /proc/cpuinfo
}

node_memory() {
	awk -F : '{ printf "%s\t%d\n", $1, $2 / 1024 }' /proc/meminfo
}

# node_hypervisor [OPTION]
# What systemd detects, by Ansible's names.
node_hypervisor() {
	local role=guest
	r=$(systemd-detect-virt "$@") || [ "$r" = none ] || return
	case $r in
	kvm | qemu | amazon | google | bochs)
		r=kvm
		! grep -qs ^OpenStack /sys/class/dmi/id/product_name || r=openstack
		;;
	vmware) r=VMware ;;
	oracle) r=virtualbox ;;
	microsoft) r=VirtualPC ;;
	lxc-libvirt) r=lxc ;;
	systemd-nspawn | container-other) r=container ;;
	none)
		r=NA role=NA
		! grep -qs '^kvm ' /proc/modules || r=kvm role=host
		;;
	esac
	rows type "$r" role $role
}

node_systemd() {
	[ -d /run/systemd/system ] || return 0
	r=$(systemctl --version) || return 0
	printf '%s\n' "$r" | awk -v OFS='\t' 'NR == 1 { print "version", $2 } NR == 2 { print "features", $0 }'
}

node_release() {
	# shellcheck source=/dev/null
	. /etc/os-release
	r=$VERSION_ID
	[ "$ID" != debian ] || read -r r </etc/debian_version
	case $r in "$VERSION_ID".*) VERSION_ID=$r ;; esac
	rows id "$ID" version "$VERSION_ID" major_version "${VERSION_ID%%.*}"
	case $VERSION_ID in *.*) rows minor_version "${VERSION_ID#*.}" ;; esac
	r=${VERSION-}
	case $r in *\(?*\ ?*\)) r=${r#*\(} && r=${r%\)} && rows name_first "${r%% *}" name_rest "${r#* }" ;; esac
}

node_lsb() {
	if command -v lsb_release >/dev/null; then
		r=$(lsb_release -sr)
		rows id "$(lsb_release -si)" codename "$(lsb_release -sc)" description "$(lsb_release -sd | tr -d '"')"
	elif [ -r /etc/lsb-release ]; then
		# shellcheck source=/dev/null
		. /etc/lsb-release
		r=$DISTRIB_RELEASE
		rows id "$DISTRIB_ID" codename "$DISTRIB_CODENAME" description "$DISTRIB_DESCRIPTION"
	else
		return 0
	fi
	rows release "$r" major_release "${r%%.*}"
}

# node_python [COMMAND]
# Ansible looks for these names, in this order, unless it is given a command.
node_python() {
	for r in python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 /usr/bin/python3 python3; do
		if [ $# = 0 ] && command -v $r >/dev/null; then set -- $r; fi
	done
	r='"version\t%s\nminor\t%d\nmicro\t%d\nexecutable\t%s" % (sys.version.split()[0], sys.version_info[1], sys.version_info[2], sys.executable)'
	# shellcheck disable=SC2086
	[ $# = 0 ] || $1 -c "import sys; print($r)" || :
}

node_selinux() {
	[ -r /sys/fs/selinux/enforce ] && [ -r /etc/selinux/config ] || return 0
	r=permissive
	[ "$(cat /sys/fs/selinux/enforce)" = 0 ] || r=enforcing
	rows mode $r policyvers "$(cat /sys/fs/selinux/policyvers)"
	sed -n "s/^SELINUX=/config_mode$TAB/p; s/^SELINUXTYPE=/type$TAB/p" /etc/selinux/config
}

# BusyBox may not know %N, and the fraction is then 0.
node_clock() {
	local now micro
	now=$(date +%s.%N) || return
	micro=${now#*.} now=${now%.*}
	case $micro in '' | *[!0-9]*) micro=000000000 ;; esac
	micro=${micro%???}
	rows epoch "$now" epoch_int "$now"
	date -d "@$now" "+$(rows year %Y month %m day %d hour %H minute %M second %S date %F time %T tz %Z tz_offset %z \
		weekday %A weekday_number %w weeknumber %W iso8601_basic "%Y%m%dT%H%M%S$micro" iso8601_basic_short %Y%m%dT%H%M%S)" &&
		date -u -d "@$now" "+$(rows iso8601 %FT%TZ iso8601_micro "%FT%T.${micro}Z")"
}

# The name of the time zone in January or July, whichever is further ahead.
node_summer_zone() {
	r=$(date +%Y) || return
	# shellcheck disable=SC2046
	set -- $(date -d "$r-01-01 12:00" '+%z %Z') $(date -d "$r-07-01 12:00" '+%z %Z')
	[ $# = 4 ] || return
	if [ "$1" -gt "$3" ]; then rows tz_dst "$2"; else rows tz_dst "$4"; fi
}

node_account() {
	local IFS=: uid
	uid=$(launch id -u) && rows group_id "$(launch id -g)" || return
	r=$(getent passwd "$uid" || grep "^[^:]*:[^:]*:$uid:" /etc/passwd) || echo "user $uid has no account" >&2
	# shellcheck disable=SC2086
	set -- $r
	[ $# -gt 0 ] && rows id "$1" uid "$3" gid "$4" gecos "$5" dir "$6" shell "$7"
}

# node_variable NAME
# Prints its value, and the status 0 if it is set.
node_variable() {
	as_after_login awk 'BEGIN { unset = !(ARGV[1] in ENVIRON); printf "%s %d", ENVIRON[ARGV[1]], unset }' "$1"
}

# as_after_login PROGRAM ARG...
# A boot has no login to set the user's name.
as_after_login() {
	r=$(launch id -un) && export USER="${USER:-$r}" LOGNAME="${LOGNAME:-$r}"
	unset LC_ALL
	[ -z "$outer_locale" ] || export LC_ALL="$outer_locale"
	launch "$@"
}

# node_file PATH
node_file() {
	[ ! -r "$1" ] || awk '{ sub(/[ \t]+$/, ""); print "line\t" $0 "\nfirst\t" $1 "\nsecond\t" $2; exit }' "$1"
}
