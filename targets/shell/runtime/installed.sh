# shellcheck shell=sh
# What is installed on the node. Each function prints JSON, for gather.

node_services() {
	r=$(systemctl list-units --all --plain --no-legend --full --type=service && echo &&
		systemctl list-unit-files --no-legend --full --type=service) || return
	printf '%s\n' "$r" | awk "$json_awk"'
		!NF { files = 1; next }
		!($1 in state) { names[++count] = $1 }
		!files {
			state[$1] = $4 == "running" ? "running" : "stopped"
			status[$1] = $2 ~ /^(not-found|masked)$/ ? $2 : $3
			next
		}
		!($1 in state) {
			state[$1] = $1 ~ /@\./ ? "unknown" : "inactive"
			ask = "systemctl show -p ActiveState --value -- \047" $1 "\047"
			if ($2 == "alias") { ask | getline state[$1]; close(ask) }
		}
		status[$1] !~ /^(not-found|masked|failed)$/ { status[$1] = $2 }
		END {
			for (i = 1; i <= count; i++)
				set("all", name = names[i], "{" pair("name", name) "," pair("state", state[name]) "," pair("status", status[name]) "," pair("source", "systemd") "}")
			print object("all")
		}'
}

node_init_scripts() {
	r=
	if [ -d /etc/init.d ] && command -v service >/dev/null; then r=$(service --status-all 2>&1); fi
	printf '%s\n' "$r" | awk "$json_awk"'
		$1 == "[" { set("all", $4, "{" pair("name", $4) "," pair("state", $2 == "+" ? "running" : "stopped") "," pair("source", "sysv") "}") }
		END { print object("all") }'
}

# node_packages apt|rpm|auto|all
node_packages() {
	# shellcheck disable=SC2016
	if [ "$1" = apt ] || { [ "$1" != rpm ] && [ -s /var/lib/dpkg/status ]; }; then
		r=$(dpkg-query -W -f '${db:Status-Status} ${Package} apt ${Architecture} ${Version} ${Section}\n') &&
			native=$(dpkg --print-architecture) || return
		if [ "$1" != all ] || ! command -v rpm >/dev/null; then set -- apt; fi
	else
		r=
	fi
	[ "$1" = apt ] || r=$(printf '%s\n' "$r"; rpm -qa --qf 'installed %{NAME} rpm %{ARCH} %{VERSION} %{RELEASE} %{EPOCH}\n') || return
	printf '%s\n' "$r" | awk -v native="$native" "$json_awk"'
		/^(not-installed|config-files) |^$/ { next }
		$3 == "apt" && $4 != native && $4 != "all" { $2 = $2 ":" $4 }
		$3 == "apt" { details = pair("arch", $4) "," pair("category", $6) ",\"origin\":" unreadable("the origin of a package") }
		$3 == "rpm" { details = pair("release", $6) ",\"epoch\":" ($7 == "(none)" ? "null" : $7) "," pair("arch", $4) }
		{ append("all", $2, "{" pair("name", $2) "," pair("version", $5) "," details "," pair("source", $3) "}") }
		END { print object("all") }'
}
