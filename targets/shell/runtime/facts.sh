# shellcheck shell=sh
# The node's facts. Each function prints a table, for read_table.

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
# Asks the kernel how it would reach a public address. No packet is sent.
node_route() {
	r=8.8.8.8
	[ "$1" = 4 ] || r=2404:6800:400a:800::1012
	ip -o link >/dev/null || return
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

node_interfaces() {
	r=$(ip -o link && ip -o addr) && printf '%s\n' "$r" | awk "$interfaces_awk"
}

node_resolver() {
	[ ! -r /etc/resolv.conf ] || awk -v OFS='\t' '
		$1 == "search" { search = $0 }
		$1 == "domain" { domain = $2 }
		$1 == "nameserver" { for (i = 2; i <= NF; i++) print "nameservers", $i }
		END { $0 = search; for (i = 2; i <= NF; i++) print "search", $i; print "domain", domain }' /etc/resolv.conf
}

node_processors() {
	rows nproc "$(nproc)"
	awk -F '\t*: ' -v OFS='\t' '
		$1 ~ /^([Pp]rocessor|vendor_id|Vendor|model name|cpu) *$/ { word = $0; sub(/^[^:]*:[ \t]*/, "", word); sub(/[ \t]+$/, "", word); print "words", word }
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

# Only what is mounted from a device or a server. A size is left out if it does not answer.
node_mounts() {
	local index=0 device point type options size
	while read -r device point type options r; do
		case $device in /* | *:/*) [ "$type" != none ] || continue ;; *) continue ;; esac
		point=$(printf %b "$(printf %s "$point" | sed 's/\\/\\0/g')")
		rows index $index "$index mount" "$point" "$index device" "$device" "$index fstype" "$type" "$index options" "$options"
		for size in total:b available:a; do
			r=$(timeout 10 stat -f -c "%S*%${size#*:}" "$point") && rows "$index size_${size%:*}" "$((${r:?}))"
		done
		index=$((index + 1))
	done </proc/mounts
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

# From a container, Ansible sees the hypervisor only by the firmware's tables.
node_layers() {
	local kinds=--vm named=container
	if systemd-detect-virt --container >/dev/null; then
		rows guest container
		[ ! -r /run/systemd/container ] || read -r named </run/systemd/container
		[ "$named" = container ] || rows guest "$named"
		kinds=--container
		[ ! -d /sys/class/dmi/id ] || kinds='--container --vm'
	fi
	for r in $kinds; do
		r=$(node_hypervisor "$r") || return
		case $r in *"${TAB}container$NL"* | *"$TAB$named$NL"*) ;; *guest) r=${r#*"$TAB"} && rows guest "${r%%"$NL"*}" ;; esac
	done
}

node_systemd() {
	[ -d /run/systemd/system ] || return 0
	r=$(systemctl --version) || return 0
	printf '%s\n' "$r" | awk -v OFS='\t' 'NR == 1 { print "version", $2 } NR == 2 { print "features", $0 }'
}

# Ansible's list is what stands between the first two equals signs, whatever that is.
node_capabilities() {
	r=$(launch capsh --print 2>/dev/null) || r=
	printf %s "$r" | awk -F = -v OFS='\t' '
		/^Current:/ && (enforced = $0 ~ /^Current: *=ep *$/ ? "False" : "True") == "True" {
			count = split("," $2, names, " *, *")
			for (i = 2; i <= count; i++) { sub(/ +$/, "", names[i]); print "current", names[i] }
		}
		END { print "enforced", NR ? (enforced ? enforced : "NA") : "N/A" }'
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

node_account() {
	local IFS=: uid
	uid=$(launch id -u) && rows group_id "$(launch id -g)" || return
	r=$(getent passwd "$uid" || grep "^[^:]*:[^:]*:$uid:" /etc/passwd) || echo "user $uid has no account" >&2
	# shellcheck disable=SC2086
	set -- $r
	[ $# -gt 0 ] && rows id "$1" uid "$3" gid "$4" gecos "$5" dir "$6" shell "$7"
}

# node_variable NAME
# A boot has no login to set the user's name.
node_variable() {
	r=$(launch id -un) && export USER="${USER:-$r}" LOGNAME="${LOGNAME:-$r}"
	launch awk 'BEGIN {
		if (!(ARGV[1] in ENVIRON)) exit
		print "set\t1"
		count = split(ENVIRON[ARGV[1]], lines, "\n")
		for (i = 1; i <= count; i++) print "line\t" lines[i]
	}' "$1"
}

# node_file PATH
node_file() {
	[ ! -r "$1" ] || awk '{ sub(/[ \t]+$/, ""); print "line\t" $0 "\nfirst\t" $1 "\nsecond\t" $2; exit }' "$1"
}

# node_database SEPARATOR ARG...
# What getent says to these arguments. An empty separator is any white space.
node_database() {
	local separator="$1"
	shift
	r=$(launch getent "$@")
	rows status $?
	printf '%s\n' "$r" | awk 'BEGIN { separator = ARGV[1]; ARGC = 1 } $0 != "" {
		if (separator == "") count = split($0, fields)
		else for (count = 1; (at = index(fields[count] = $0, separator)) > 0; $0 = substr($0, at + length(separator)))
			fields[count++] = substr($0, 1, at - 1)
		print fields[1] (seen[fields[1]]++ ? " repeated" : " exists") "\t1"
		for (i = 2; i <= count; i++) print fields[1] " fields\t" fields[i]
	}' "$separator"
}
