# shellcheck shell=sh
# What is installed on the node. Each function prints a table, for read_table.

node_services() {
	r=$(systemctl list-units --all --plain --no-legend --full --type=service && echo &&
		systemctl list-unit-files --no-legend --full --type=service) || return
	printf '%s\n' "$r" | awk -v OFS='\t' '
		!NF { files = 1; next }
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
		END { for (name in state) { print name " state", state[name]; print name " status", status[name] } }'
}

node_init_scripts() {
	[ -d /etc/init.d ] && command -v service >/dev/null || return 0
	service --status-all 2>&1 | awk '$1 == "[" { print $4 " state\t" ($2 == "+" ? "running" : "stopped") }'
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
	printf '%s\n' "$r" | awk -v OFS='\t' -v native="$native" '
		/^(not-installed|config-files) |^$/ { next }
		$3 == "apt" && $4 != native && $4 != "all" { $2 = $2 ":" $4 }
		{
			print $2 " index", count[$2] + 0
			at = $2 " " count[$2]++ " "
			print at "source", $3; print at "arch", $4; print at "version", $5
			print at ($3 == "apt" ? "category" : "release"), $6
			if ($3 == "rpm") print at "epoch", $7
		}'
}
