# shellcheck shell=sh
# The node's facts that are lists and dicts. Each node_ function prints JSON, for gather.

# Prints the list of the lines of its input.
lines_as_json() {
	awk "$json_awk"'{ printf "%s%s", (NR > 1 ? "," : "["), quoted($0) } END { print (NR ? "]" : "[]") }'
}

node_interfaces() {
	local links ethtool=
	links=$(ip -o link && ip -o addr) || return
	! command -v ethtool >/dev/null || ethtool=1
	{
		link_details
		echo route 4 && default_route 4
		echo route 6 && default_route 6
		printf '%s\n' "$links"
	} | awk -v ethtool="$ethtool" "$json_awk$interfaces_awk"
}

# Prints "sysfs DEVICE FILE [WORD]" for each of some files. mawk would end at one that refuses to be read.
link_details() {
	local link file
	set +f
	for link in /sys/class/net/*; do
		for file in operstate speed bonding/primary; do
			if read -r r <"$link/$file" && [ "$r" ]; then echo "sysfs ${link##*/} $file $r"; fi
		done 2>/dev/null
		for file in device device/driver/module bridge bonding bonding_slave; do
			[ ! -e "$link/$file" ] || echo "sysfs ${link##*/} $file"
		done
	done
}

node_resolver() {
	r=/etc/resolv.conf
	[ -r $r ] || r=/dev/null
	awk "$json_awk"'
		$1 == "nameserver" { for (i = 2; i <= NF; i++) append("dns", "nameservers", quoted($i)) }
		$1 == "domain" && NF > 1 { set("dns", $1, quoted($2)) }
		$1 == "search" || $1 == "sortlist" { set("dns", $1, words(2)) }
		$1 == "options" {
			for (i = 2; i <= NF; i++) {
				at = index($i ":", ":")
				set(NR, substr($i, 1, at - 1), at < length($i) ? quoted(substr($i, at + 1)) : "true")
			}
			set("dns", $1, object(NR))
		}
		END { print object("dns") }' $r
}

node_processor_names() {
	r=$(awk '/^([Pp]rocessor|vendor_id|Vendor|model name|cpu)[ \t]*:/ { sub(/^[^:]*:[ \t]*/, ""); sub(/[ \t]+$/, ""); print }' /proc/cpuinfo) &&
		printf %s "$r" | lines_as_json
}

# Those of the last processor. Not every architecture has such a line.
node_processor_flags() {
	awk "$json_awk"'
		sub(/^flags[ \t]*:/, "") { found = 1; list = ""; for (i = 1; i <= NF; i++) list = list (i > 1 ? "," : "") quoted($i) }
		END { print (found ? "{\"flags\":[" list "]}" : "{}") }' /proc/cpuinfo
}

# Only what is mounted from a device or a server. Its sizes are left out if it does not answer.
node_mounts() {
	local device point type options rest uuid
	while read -r device point type options rest; do
		case $device in /* | *:/*) [ "$type" != none ] || continue ;; *) continue ;; esac
		uuid=
		[ ! -b "$device" ] || uuid=$(lsblk -dno UUID "$device")
		r=$(printf %b "$(printf %s "$point" | sed 's/\\/\\0/g')")
		printf '%s %s\n' "$point $device $type $options $rest ${uuid:-N/A}" "$(timeout 10 stat -f -c '%S %s %b %a %c %d' "$r")"
	done </proc/mounts | awk "$json_awk$mounts_awk"
}

node_environment() {
	r=$(as_after_login cat /proc/self/environ | tr '\000' '\377') && [ "$r" ] || return
	printf %s "$r" | awk -v RS='\377' "$json_awk"'
		(at = index($0, "=")) { set("all", substr($0, 1, at - 1), quoted(substr($0, at + 1))) }
		END { print object("all") }'
}

# Ansible's list is what stands between the first two equals signs, whatever that is.
node_capabilities() {
	r=$(launch capsh --print 2>/dev/null) || r=
	printf %s "$r" | awk -F = "$json_awk"'
		/^Current:/ && (enforced = $0 ~ /^Current: *=ep *$/ ? "False" : "True") == "True" {
			count = split("," $2, names, " *, *")
			for (i = 2; i <= count; i++) { sub(/ +$/, "", names[i]); current = also(current, quoted(names[i])) }
		}
		END { print "{" pair("enforced", NR ? (enforced ? enforced : "NA") : "N/A") ",\"current\":" (NR ? "[" current "]" : quoted("N/A")) "}" }'
}

# From a container, Ansible sees the hypervisor only by the firmware's tables.
node_layers() {
	local kinds=--vm named=container guests=
	if systemd-detect-virt --container >/dev/null; then
		guests=container$NL
		[ ! -r /run/systemd/container ] || read -r named </run/systemd/container
		[ "$named" = container ] || guests=$guests$named$NL
		kinds=--container
		[ ! -d /sys/class/dmi/id ] || kinds='--container --vm'
	fi
	for r in $kinds; do
		r=$(node_hypervisor "$r") || return
		case $r in *"${TAB}container$NL"* | *"$TAB$named$NL"*) ;; *guest) r=${r#*"$TAB"} && guests=$guests${r%%"$NL"*}$NL ;; esac
	done
	printf %s "$guests" | lines_as_json
}

# node_database SEPARATOR ARG...
# What getent says to these arguments, and its status. An empty separator is any white space.
node_database() {
	local separator="$1" key status
	shift
	for key; do :; done
	r=$(launch getent "$@")
	status=$?
	printf '%s\n' "$r" | awk "$json_awk"'
		BEGIN { separator = ARGV[1]; if ((status = ARGV[2]) == 2) set("all", ARGV[3], "null"); ARGC = 1 }
		$0 != "" {
			if (separator == "") count = split($0, fields)
			else for (count = 1; (at = index(fields[count] = $0, separator)) > 0; $0 = substr($0, at + length(separator)))
				fields[count++] = substr($0, 1, at - 1)
			items = ""
			for (i = 2; i <= count; i++) items = also(items, quoted(fields[i]))
			# A name that comes again has a list of its entries.
			if (++seen[fields[1]] == 2) set("all", fields[1], "[" Json["all", fields[1]] "]")
			if (seen[fields[1]] == 1) set("all", fields[1], "[" items "]")
			else append("all", fields[1], "[" items "]")
		}
		END { print object("all"), status }' "$separator" $status "$key"
}

# node_local_facts FOLDER
# A file that its owner may run is run. One that fails has a message for its fact, as in Ansible.
node_local_facts() {
	local file name text separator=
	set +f
	set -f -- "$1"/*.fact
	printf '{'
	for file; do
		[ -e "$file" ] || [ -L "$file" ] || continue
		r=
		if [ ! -e "$file" ]; then
			r="Could not stat fact ($file): [Errno 2] No such file or directory: '$file'"
		elif [ "$(find -L "$file" -prune -perm -100)" ]; then
			text=$(launch "$file" 2>"$work/fact" </dev/null) || r="Failure executing fact script ($file), rc: $?, err: $(cat "$work/fact" && echo .)"
		else
			text=$(launch cat "$file") || text=
		fi
		name=${file##*/}
		printf '%s\n' "$text" | awk "$json_awk$local_fact_awk" "$separator" "${name%.fact}" "$file" "${r%.}" || return
		separator=,
	done
	printf '}'
}
