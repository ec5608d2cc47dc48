#!/bin/sh
# Configures etcd1. Compiled by rolec: change the roles, not this file.
#
# Usage: sh apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]
#   --check   report what would change, and change nothing
#   --diff    show how each file changes
#   --prune   first remove the files that the playbook made and no longer has
#   --play N  run only that play
#   --stage   stop before the first restart
#   --resume  go on from where --stage or a reboot stopped
#   --attended  stop before a reboot, and leave it to the caller to go on with --resume
#   --force   apply a revision that skips a release, or a step of a rotation
#   --status  show the last run, and the handlers and tasks that are owed
# It exits with 0, with 1 for a failure, 2 for wrong usage, and 3 for a reboot, after which it goes on.
# It is safe to run again, also after a failure. Its state is in $ROLEC_STATE_DIR, or /var/lib/rolec.
#
# It has three parts: the plays, the settings, and the runtime that the plays call. In a play:
#   task NAME FILE:LINE ...   runs and reports a task; notify= makes handlers owed if it changes anything
#   call ACTION NAME=VALUE    runs a module; call_for does so for one item of a loop
#   calls, steps, verdict     are the next task's calls, one call's actions, and its changed_when and failed_when
#   pay HANDLER FUNCTION      runs a handler if it is owed; at the "final" flush, also by an earlier run
#   noting_change, keeping    put a call's change, or its result, in the journal for the work that depends on it
#   dependent, computing      run such work, with the values saved for changes that it has not yet answered
#   compute PROGRAM NAME=...  works out the expression in the comment above it, in awk; from_cell takes a loop's from its row
#   vs_*, vn_*, vb_*, vl_*    are strings, numbers, booleans (1 or empty), and lists or JSON; t1, t2 are temporary
#
# shellcheck disable=SC1007,SC1111,SC1112,SC2016,SC2034,SC2088,SC2119,SC2120,SC2154,SC2209,SC2317,SC2329,SC3043

echo 'error: this script is redacted, and is only for reading: build it without --redact' >&2
exit 1
# ---- The plays ----

# Play 1: Run etcd, and DNS on top of it
play_1() {
	# auto_reboot : See whether the agent that reboots must be stopped
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if [ "$vn_auto_reboot_probes_rc" -eq 0 ]; then
				changed=1
			else
				changed=''
			fi
			failed=''
		}
		call_for zincati.service judged run rc=vn_auto_reboot_probes_rc -- /bin/sh -c 'systemctl show -p LoadState -p ActiveState zincati.service | grep -Eqx '\''LoadState=loaded|ActiveState=activ.*'\''' || return
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if [ "$vn_auto_reboot_probes_rc__2" -eq 0 ]; then
				changed=1
			else
				changed=''
			fi
			failed=''
		}
		call_for locksmithd.service judged run rc=vn_auto_reboot_probes_rc__2 -- /bin/sh -c 'systemctl show -p LoadState -p ActiveState locksmithd.service | grep -Eqx '\''LoadState=loaded|ActiveState=activ.*'\''' || return
	}
	task 'auto_reboot : See whether the agent that reboots must be stopped' '<built-in>/auto_reboot/tasks/main.yml:3' check= \
		calls || return

	# auto_reboot : Mask and stop the agent
	calls() {
		if [ "$vn_auto_reboot_probes_rc" -eq 0 ]; then
			call_for zincati.service run -- /bin/sh -c 'systemctl mask --now zincati.service' || return
		fi
		if [ "$vn_auto_reboot_probes_rc__2" -eq 0 ]; then
			call_for locksmithd.service run -- /bin/sh -c 'systemctl mask --now locksmithd.service' || return
		fi
	}
	task 'auto_reboot : Mask and stop the agent' '<built-in>/auto_reboot/tasks/main.yml:12' task_live=1 task_step=1 \
		calls || return

	# founding : Create the folder
	task 'founding : Create the folder' '<built-in>/founding/tasks/main.yml:8' \
		call directory path=/etc/founding mode=0755 || return

	# founding : Write the script
	task 'founding : Write the script' '<built-in>/founding/tasks/main.yml:15' \
		call write_file path=/etc/founding/may-found.sh mode=0755 content='#!/bin/sh
# Ansible managed
set -eu
port=$1 ca=$2 date=$3 mark=$4

refuse() {
	echo "not founding a cluster: $*" >&2
	exit 1
}

if [ "$port" ]; then
	status=0
	said=$(timeout 6 systemd-socket-activate --listen "$port" true 2>&1) || status=$?
	case $status in
	0) refuse "another member calls this host on port $port. Use a config from the current inventory, which joins it." ;;
	124) ;;
	*) refuse "cannot listen on port $port: $said" ;;
	esac
fi

[ ! -e "$mark" ] || exit 0
if [ "$date" ]; then
	end=$(date -ud "$date + 1 day" +%s)
elif [ "$ca" ]; then
	made=$(grep -E '\''^[A-Za-z0-9+/=]+.?$'\'' "$ca" | base64 -di | LC_ALL=C grep -aoE "$(printf '\''\027\r'\'')[0-4][0-9]{11}Z" | sort | head -n 1 | cut -c3-8)
	[ "$made" ] || refuse "$ca has no certificate"
	end=$(date -ud "20$made + 32 days" +%s)
else
	exit 0
fi
[ "$(date +%s)" -lt "$end" ] || refuse "the project is not new, so it may have one that is down or lost." \
	"Use a config from the current inventory, or restore a snapshot. For a new, empty cluster, run: touch $mark"
' || return

	# etcd : Check that a member with data keeps its protocol
	task 'etcd : Check that a member with data keeps its protocol' '<built-in>/etcd/tasks/main.yml:36' check= \
		call never_changed run -- /bin/sh -c 'has() { grep -qsF "\"peerURLs\":[\"$1" /var/lib/etcd/member/snap/db; }
differs() { ! has https://192.168.122.11:2380 && has http://; }
if differs && sleep 2 && differs; then
	echo '\''Peers reach this member by plain HTTP, and TLS would cut it off. Set etcd_tls: false to keep HTTP, or follow "Moving to TLS" in docs/roles.md of rolec.'\'' >&2
	exit 1
fi
' || return

	# etcd : Create the group
	task 'etcd : Create the group' '<built-in>/etcd/tasks/main.yml:42' \
		call group_account etcd system=1 || return

	# etcd : Look for the user
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			changed=''
			if ! { [ 0 -eq "$vn_etcd_account_rc" ] || [ 2 -eq "$vn_etcd_account_rc" ]; }; then
				failed=1
			else
				failed=''
			fi
		}
		call judged run rc=vn_etcd_account_rc -- getent passwd etcd || return
	}
	task 'etcd : Look for the user' '<built-in>/etcd/tasks/main.yml:48' check= \
		calls || return

	# etcd : Create the user
	calls() {
		if ! [ "$vn_etcd_account_rc" -eq 0 ]; then
			call user_account etcd group=etcd home=/var/lib/etcd shell=/sbin/nologin system=1 || return
		fi
	}
	task 'etcd : Create the user' '<built-in>/etcd/tasks/main.yml:56' \
		calls || return

	# One look at these paths serves the next tasks, until one makes a change.
	survey \
		attributes=/var/lib/etcd \
		attributes=/var/cache/etcd \
		attributes=/usr/local/bin \
		attributes=/etc/etcd \
		attributes=/etc/systemd/system/etcd.service.d \
		attributes=/etc/etcd/pki \
		attributes=/usr/local/libexec \
		content=/etc/etcd/pki/ca.crt \
		content=/etc/etcd/pki/member.crt \
		content=/etc/etcd/pki/member.key \
		content=/usr/local/bin/etcdctl \
		content=/etc/etcd/etcd.env \
		content=/etc/etcd/settings.sh \
		content=/usr/local/bin/etcd-launch \
		content=/etc/etcd/members.sh \
		content=/usr/local/bin/etcd-wait \
		content=/usr/local/bin/etcd-snapshot \
		content=/usr/local/bin/etcd-health \
		content=/etc/systemd/system/etcd.service \
		content=/etc/systemd/system/etcd.service.d/10-options.conf

	# etcd : Create the data folder
	task 'etcd : Create the data folder' '<built-in>/etcd/tasks/main.yml:66' \
		call directory path=/var/lib/etcd mode=0700 owner=etcd group=etcd || return

	# etcd : Create the download folder
	task 'etcd : Create the download folder' '<built-in>/etcd/tasks/main.yml:75' \
		call directory path=/var/cache/etcd mode=0700 || return

	# etcd : Create the other folders
	calls() {
		call_for /usr/local/bin directory path=/usr/local/bin mode=0755 || return
		call_for /etc/etcd directory path=/etc/etcd mode=0755 || return
		call_for /etc/systemd/system/etcd.service.d directory path=/etc/systemd/system/etcd.service.d mode=0755 || return
	}
	task 'etcd : Create the other folders' '<built-in>/etcd/tasks/main.yml:81' \
		calls || return

	# etcd : Create the folders for TLS
	calls() {
		call_for /etc/etcd/pki directory path=/etc/etcd/pki mode=0755 || return
		call_for /usr/local/libexec directory path=/usr/local/libexec mode=0755 || return
	}
	task 'etcd : Create the folders for TLS' '<built-in>/etcd/tasks/tls.yml:2' \
		calls || return

	# etcd : Write the certificates
	calls() {
		call_for ca.crt write_file path=/etc/etcd/pki/ca.crt name=ca.crt mode=0644 content='<secret secrets/etcd/ca.crt>' || return
		call_for member.crt write_file path=/etc/etcd/pki/member.crt name=member.crt mode=0644 content='<secret secrets/etcd/etcd1/member.crt>' || return
	}
	task 'etcd : Write the certificates' '<built-in>/etcd/tasks/tls.yml:9' task_secret=content notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd' \
		calls || return

	# etcd : Write the key
	task 'etcd : Write the key' '<built-in>/etcd/tasks/tls.yml:21' task_secret=content notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd' diffing='' \
		call write_file path=/etc/etcd/pki/member.key name=member.key mode=0640 group=etcd content='<secret secrets/etcd/etcd1/member.key>' || return

	# etcd : Give etcdctl the certificate
	task 'etcd : Give etcdctl the certificate' '<built-in>/etcd/tasks/tls.yml:30' \
		call write_file path=/usr/local/bin/etcdctl name=etcdctl.j2 mode=0755 content='#!/bin/sh
# Ansible managed
# etcdctl with this member'\''s certificate, unless flags or variables name another.
[ -n "${ETCDCTL_CACERT-}${ETCDCTL_CERT-}${ETCDCTL_KEY-}" ] ||
	set -- --cacert=/etc/etcd/pki/ca.crt --cert=/etc/etcd/pki/member.crt --key=/etc/etcd/pki/member.key "$@"
exec /usr/local/libexec/etcdctl "$@"
' || return

	# etcd : Write the environment file
	task 'etcd : Write the environment file' '<built-in>/etcd/tasks/main.yml:92' notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd' \
		call write_file path=/etc/etcd/etcd.env name=etcd.env.j2 mode=0644 content='# Ansible managed
ETCD_NAME=etcd1
ETCD_DATA_DIR=/var/lib/etcd
ETCD_LISTEN_PEER_URLS=https://192.168.122.11:2380
ETCD_LISTEN_CLIENT_URLS=https://192.168.122.11:2379,https://127.0.0.1:2379
ETCD_ADVERTISE_CLIENT_URLS=https://192.168.122.11:2379
ETCD_INITIAL_ADVERTISE_PEER_URLS=https://192.168.122.11:2380
ETCD_INITIAL_CLUSTER_TOKEN=etcd-cluster
ETCD_LISTEN_METRICS_URLS=http://127.0.0.1:2381
ETCD_CERT_FILE=/etc/etcd/pki/member.crt
ETCD_KEY_FILE=/etc/etcd/pki/member.key
ETCD_TRUSTED_CA_FILE=/etc/etcd/pki/ca.crt
ETCD_CLIENT_CERT_AUTH=true
ETCD_PEER_CERT_FILE=/etc/etcd/pki/member.crt
ETCD_PEER_KEY_FILE=/etc/etcd/pki/member.key
ETCD_PEER_TRUSTED_CA_FILE=/etc/etcd/pki/ca.crt
ETCD_PEER_CLIENT_CERT_AUTH=true
' || return

	# etcd : Write the scripts' settings
	task 'etcd : Write the scripts'\'' settings' '<built-in>/etcd/tasks/main.yml:100' \
		call write_file path=/etc/etcd/settings.sh name=settings.sh.j2 mode=0644 content='# Ansible managed
name=etcd1
url=https://192.168.122.11:2380
local_client=https://127.0.0.1:2379
group=etcd1=https://192.168.122.11:2380,etcd2=https://192.168.122.12:2380,etcd3=https://192.168.122.13:2380
others='\''https://192.168.122.12:2380 https://192.168.122.13:2380'\''
early=1
state=new
founding_until='\'''\''
data=/var/lib/etcd
wal=/var/lib/etcd/member/wal
bin=/usr/local/bin
ca=/etc/etcd/pki/ca.crt
certificate=/etc/etcd/pki/member.crt
key=/etc/etcd/pki/member.key
snapshot_dir=/var/backups/etcd
snapshot_keep=5
' || return

	# etcd : Write the launch script
	task 'etcd : Write the launch script' '<built-in>/etcd/tasks/main.yml:106' notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd' \
		call write_file path=/usr/local/bin/etcd-launch mode=0755 content='#!/bin/sh
# Ansible managed
. /etc/etcd/members.sh
port=${ETCD_LISTEN_PEER_URLS##*:}

may_found() { /etc/founding/may-found.sh "$1" "$ca" "$founding_until" /run/etcd-found; }

heard_from() {
	for client in $(clients); do
		ask "$client/metrics" | grep "^etcd_network_peer_received_bytes_total{From=\"$1\"}"
	done
}

is_alive() {
	is_up "$2" && return
	heard=$(heard_from "$1")
	sleep 2
	[ "$(heard_from "$1")" != "$heard" ]
}

join() {
	if old=$(pick '\''($2 == url ? $4 != "-" : $5 == name) { print $1, $2 }'\''); then
		set -- $old
		if is_alive "$1" "$2"; then
			echo "not joining: a member with this host'\''s name or address is alive at $2. Stop it, or rename this host."
			exit 1
		fi
		change remove "$1" || outcome="$outcome. If the quorum is lost for good, restore a snapshot."
	elif id=$(awaited_id); then
		(umask 077 && mkdir -p "$data/member") && echo "$id" >"$joining" && sync "$joining" "$data/member" && return
	else
		change add "$name" --learner --peer-urls="$url" && outcome="added as a learner"
	fi
	false
}

found() {
	if [ "$state" != new ]; then
		outcome="no cluster answers, and this host founds none"
	elif [ "$members" ]; then
		outcome="the others are founding a cluster without this host"
		awaited_id >/dev/null && return
	elif [ "$stranger" ]; then
		outcome="$stranger may belong to a cluster, but does not say. Does it have the same CA and protocol?"
	elif [ "$silent" = 0 ]; then
		return 0
	elif [ "$silent" -gt "$blank" ] || [ "$(date +%s)" -lt $((start + 10)) ]; then
		outcome="no answer from $silent of the others"
	else
		outcome=$(may_found '\'''\'' 2>&1) && return
	fi
	false
}

await_cluster() {
	systemd-socket-activate --listen "$port" --accept --inetd sed '\''s,.*,HTTP/1.0 200 OK\r\n\r\nblank,;q'\'' 2>/dev/null &
	start=$(date +%s) settings=$(cat /etc/etcd/settings.sh) said='\'''\''
	until survey $(shuf -e $others); if is_formed; then join; else found; fi; do
		[ "$outcome" = "$said" ] || echo "waiting: $outcome"
		said=$outcome
		sleep 1
		[ "$settings" = "$(cat /etc/etcd/settings.sh)" ] || exit 1
	done
	kill $!
	wait
}

promote() {
	id=$(cat "$joining")
	until survey $others; pick '\''$3 == "voter" { print $1 }'\'' | grep -qx "$id"; do
		sleep 1
		! is_formed || change promote "$id" || echo "$outcome"
	done
	rm "$joining"
}

export ETCD_INITIAL_CLUSTER_STATE=existing
if has_data; then
	echo "restart: $name rejoins its cluster"
	unset ETCD_INITIAL_CLUSTER ETCD_INITIAL_CLUSTER_TOKEN
else
	rm -f "$joining"
	members='\'''\''
	if [ "$others" ] || [ "$state" != new ]; then await_cluster; else may_found "$port" || exit; fi
	is_formed || ETCD_INITIAL_CLUSTER_STATE=new
	listed=$(pick '\''1 { print ($2 == url ? name : $5 == "-" ? $1 : $5) "=" $2 }'\'' | paste -sd,)
	export ETCD_INITIAL_CLUSTER="${ETCD_INITIAL_CLUSTER:-${listed:-$group}}"
	echo "first start: $name joins $ETCD_INITIAL_CLUSTER"
fi
[ ! -e "$joining" ] || (promote &)
exec "$bin/etcd"
' || return

	# etcd : Write the other scripts
	calls() {
		call_for members.sh write_file path=/etc/etcd/members.sh mode=0755 content='# Ansible managed
. /etc/etcd/settings.sh
joining=$data/member/joining

has_data() { ls "$wal"/*.wal >/dev/null 2>&1; }

ask() {
	if [ "$ca" ]; then set -- --cacert "$ca" "$@"; else set -- -k "$@"; fi
	curl -fsg --http1.1 --noproxy '\''*'\'' --connect-timeout 2 -m 4 ${key:+--cert "$certificate" --key "$key"} "$@"
}

probe() {
	found=member
	answer=$(ask "$1/members") || case $? in
	6 | 7 | 28) found=silence ;;
	*) answer=$(ask "http:${1#*:}") || found=stranger ;;
	esac
	case $found:$answer in
	member:blank) found=blank ;;
	member:[!\[]* | member:) found=stranger ;;
	esac
}

is_up() {
	probe "$1"
	[ $found = member ] || [ $found = stranger ]
}

survey() {
	members='\'''\'' blank=0 silent=0 stranger='\'''\''
	for peer; do
		probe "$peer"
		case $found in
		member) members=$(parse_answer) ;;
		blank) blank=$((blank + 1)) ;;
		silence) silent=$((silent + 1)) ;;
		*) stranger=$peer ;;
		esac
		! is_formed || break
	done
}

parse_answer() {
	printf %s "$answer" | tr '\''{'\'' '\''\n'\'' | awk -F'\''"'\'' '\''$2 == "id" {
		name = client = "-"
		for (i = 2; i < NF; i += 2) if ($(i + 1) ~ /^:/) {
			if ($i == "name") name = $(i + 2)
			if ($i == "clientURLs") client = $(i + 2)
		}
		print substr($3, 2, length($3) - 2), $6, (/"isLearner":true/ ? "learner" : "voter"), client, name
	}'\'' | while read -r id rest; do printf '\''%x %s\n'\'' "$id" "$rest"; done
}

pick() { printf '\''%s\n'\'' "$members" | awk -v name="$name" -v url="$url" "NF && $1" | grep .; }

clients() { pick '\''$3 == "voter" && $4 != "-" { print $4 }'\''; }

is_formed() { clients >/dev/null; }

awaited_id() { pick '\''$2 == url && $4 == "-" { print $1 }'\''; }

change() {
	outcome=$("$bin/etcdctl" --endpoints="$(clients | paste -sd,)" member "$@" 2>&1) && return
	outcome="cannot $1 a member: ${outcome##*Error: }"
	false
}
' || return
		call_for etcd-wait.sh write_file path=/usr/local/bin/etcd-wait mode=0755 content='#!/bin/sh
# Ansible managed
. /etc/etcd/members.sh
start=$(date +%s)

fail() {
	echo "$*" >&2
	exit 1
}

is_ahead() {
	[ "$early" ] && [ ! -e "$joining" ] && probe "$url" && [ "$found" != silence ] || return
	survey "$url" $others
	if is_formed; then
		has_data || return
		set -- $(pick '\''$3 == "voter" { print $2 }'\'')
		silent=0
		for peer; do is_up "$peer" || silent=$((silent + 1)); done
	else
		has_data || [ "$state" = new ] || return
		set -- "$url" $others
	fi
	[ $((silent * 2)) -ge $# ] && echo "etcd runs, and has a quorum once $(($# / 2 + 1)) members do"
}

is_ready() {
	health=$("$bin/etcd-health" 2>&1) || return
	health='\''it is a learner, or serves no clients yet'\''
	[ ! -e "$joining" ] && { ask "$local_client/version" >/dev/null || [ $? != 28 ]; }
}

until is_ready; do
	if systemctl is-active etcd.service | grep -qEx '\''inactive|failed'\''; then
		fail "etcd is not running"
	fi
	is_ahead && exit
	log=$(journalctl --unit etcd.service --since "@$((start + 1))" --output cat)
	case $log in *'\''permanently removed'\''*)
		fail "this member was removed from the cluster. To join it afresh, run: mv $data/member $data/removed"
	esac
	refusal=$(printf %s "$log" | grep -E -m 1 '\''^not (founding|joining)'\'') && fail "$refusal"
	if [ "$(date +%s)" -ge $((start + $1)) ]; then
		fail "etcd has no quorum after $1 seconds: $health
$(journalctl --unit etcd.service --lines 5 --no-pager)"
	fi
	sleep 1
done
' || return
		call_for etcd-snapshot.sh write_file path=/usr/local/bin/etcd-snapshot mode=0755 content='#!/bin/sh
# Ansible managed
set -e
. /etc/etcd/members.sh
label=${1:-manual}

fail() {
	echo "no snapshot: $*" >&2
	exit 1
}

case $label in *[!A-Za-z0-9_.-]* | [.-]*) fail "a label has letters, digits, _, . and -, and begins with neither of the last two" ;; esac
umask 077
mkdir -p "$snapshot_dir"
cd "$snapshot_dir"
exec 9<.
flock 9
trap '\''rm -f .new .new.part'\'' EXIT

survey "$url" $others
for client in "$local_client" $(clients) '\'''\''; do
	[ "$client" ] || fail "no member has a quorum: ${said##*Error: }"
	said=$("$bin/etcdctl" --endpoints="$client" get / 2>&1) && break
done
said=$("$bin/etcdctl" --endpoints="$client" snapshot save .new 2>&1) || fail "${said##*Error: }"
[ "$(head -c -32 .new | sha256sum | cut -c-64)" = "$(tail -c 32 .new | od -vAn -tx1 | tr -d '\'' \n'\'')" ] || fail "its digest is wrong"
said=$("$bin/etcdutl" snapshot status .new 2>&1) || fail "$said"

file=$label-$(date -u +%Y%m%dT%H%M%SZ).db
sync .new
mv .new "$file"
sync .
printf '\''%s\n'\'' "$label"-????????T??????Z.db | grep -vxF "$file" | sort -r | tail -n "+$snapshot_keep" | xargs rm -f
echo "$PWD/$file"
' || return
	}
	task 'etcd : Write the other scripts' '<built-in>/etcd/tasks/main.yml:113' \
		calls || return

	# etcd : Write the health script
	task 'etcd : Write the health script' '<built-in>/etcd/tasks/main.yml:125' \
		call write_file path=/usr/local/bin/etcd-health name=etcd-health.j2 mode=0755 content='#!/bin/sh
# Ansible managed
# Succeeds if this member has a quorum. To Consul, exit 1 is only a warning.
curl -fsS --noproxy '\''*'\'' --max-time 2 http://127.0.0.1:2381/health || exit 2
' || return

	# etcd : Write the unit
	task 'etcd : Write the unit' '<built-in>/etcd/tasks/main.yml:131' notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd daemon-reload' \
		call write_file path=/etc/systemd/system/etcd.service name=etcd.service.j2 mode=0644 content='# Ansible managed
[Unit]
Description=etcd
Documentation=https://etcd.io/docs/
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
# Not notify: etcd is ready only with a quorum, and a member that waits for its
# peers must not hold up the boot.
Type=exec
User=etcd
Group=etcd
EnvironmentFile=/etc/etcd/etcd.env
ExecStart=/usr/local/bin/etcd-launch
Restart=always
RestartSec=5

[Install]
WantedBy=multi-user.target
' || return

	# etcd : Write the unit's drop-in
	task 'etcd : Write the unit'\''s drop-in' '<built-in>/etcd/tasks/main.yml:138' notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd daemon-reload' \
		call write_file path=/etc/systemd/system/etcd.service.d/10-options.conf name=10-options.conf.j2 mode=0644 content='# Ansible managed
[Service]
LimitNOFILE=65536
' || return

	end_survey

	# etcd : Download etcd
	task 'etcd : Download etcd' '<built-in>/etcd/tasks/main.yml:149' \
		call fetch url=https://github.com/etcd-io/etcd/releases/download/v3.6.14/etcd-v3.6.14-linux-amd64.tar.gz path=/var/cache/etcd/etcd-v3.6.14-linux-amd64.tar.gz checksum=sha256:ffe840ff9295808e88cce2794a18a5ac87f12a5203c8314d0bf6aa119b41bac5 mode=0644 || return

	# etcd : Unpack etcd
	task 'etcd : Unpack etcd' '<built-in>/etcd/tasks/main.yml:156' \
		call unpack into=/var/cache/etcd archive=/var/cache/etcd/etcd-v3.6.14-linux-amd64.tar.gz || return

	# etcd : Install etcdctl
	task 'etcd : Install etcdctl' '<built-in>/etcd/tasks/main.yml:162' \
		call write_file from=/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcdctl path=/usr/local/libexec/etcdctl name=etcdctl mode=0755 || return

	# etcd : Install etcdutl
	task 'etcd : Install etcdutl' '<built-in>/etcd/tasks/main.yml:169' \
		call write_file from=/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcdutl path=/usr/local/bin/etcdutl name=etcdutl mode=0755 || return

	# etcd : Take a snapshot before an upgrade
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if ! [ "$vs_etcd_upgrade_snapshot_stdout" = '' ]; then
				changed=1
			else
				changed=''
			fi
		}
		call judged run script=1 content='#!/bin/sh
# before-upgrade.sh PROGRAM takes a snapshot if a member with data is about to get another etcd.
# shellcheck disable=SC1091,SC2154
. /etc/etcd/members.sh
has_data && [ -e "$bin/etcd" ] && ! cmp -s "$1" "$bin/etcd" || exit 0
"$bin/etcd-snapshot" upgrade && exit
echo "To change etcd without one, set etcd_snapshot_before_upgrade=false." >&2
exit 1
' keep_line_ends=1 stdout=vs_etcd_upgrade_snapshot_stdout -- /bin/sh -c '/bin/sh "$0" /var/cache/etcd/etcd-v3.6.14-linux-amd64/etcd' || return
	}
	task 'etcd : Take a snapshot before an upgrade' '<built-in>/etcd/tasks/main.yml:176' \
		calls || return

	# etcd : Install etcd
	task 'etcd : Install etcd' '<built-in>/etcd/tasks/main.yml:186' notify='etcd:Check+that+no+other+member+is+down etcd:Restart+etcd' \
		call write_file from=/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcd path=/usr/local/bin/etcd name=etcd mode=0755 || return

	# etcd : Stop the timer for snapshots
	task 'etcd : Stop the timer for snapshots' '<built-in>/etcd/tasks/timer.yml:25' task_live=1 task_step=2 \
		call run removes=/etc/systemd/system/timers.target.wants/etcd-snapshot.timer -- systemctl disable --now etcd-snapshot.timer || return

	# etcd : Start etcd at boot
	task 'etcd : Start etcd at boot' '<built-in>/etcd/tasks/main.yml:205' \
		call systemd_unit name=etcd.service enabled=yes || return

	# etcd : Look whether etcd is healthy
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if ! [ "$vn_etcd_probe_rc" -eq 0 ]; then
				changed=1
			else
				changed=''
			fi
			failed=''
		}
		call judged run rc=vn_etcd_probe_rc -- /usr/local/bin/etcd-wait 5 || return
	}
	task 'etcd : Look whether etcd is healthy' '<built-in>/etcd/tasks/main.yml:210' notify='etcd:Start+etcd etcd:Wait+until+etcd+is+healthy' check= \
		calls || return

	# etcd : Compare the members with the inventory
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if [ "$vn_etcd_comparison_rc" -eq 3 ]; then
				changed=1
			else
				changed=''
			fi
			if ! { [ 0 -eq "$vn_etcd_comparison_rc" ] || [ 3 -eq "$vn_etcd_comparison_rc" ]; }; then
				failed=1
			else
				failed=''
			fi
		}
		call judged run script=1 content='#!/bin/sh
# compare.sh NAME... reports the members that the inventory lacks. It ends with status 3 if
# one of them is among the names or IDs, and so is to be removed.
# shellcheck disable=SC1091,SC2086,SC2154

# A host that is only being checked may not have it yet.
[ -e /etc/etcd/members.sh ] || exit 0
. /etc/etcd/members.sh
has_data || exit 0
survey "$url" $others

status=0
# With no answer, any of them may still be a member.
[ "$members" ] || [ $# = 0 ] || status=3
while read -r id at _ _ member; do
	[ "$member" != - ] || member=$id
	case ,$group, in *",$member="* | *"=$at,"*) listed=1 ;; *) listed='\'''\'' ;; esac
	case " $* " in
	*" $member "* | *" $id "*) status=3 ;;
	*) [ "$listed" ] || [ -z "$id" ] || echo "$member at $at is a member, but not in the inventory. To remove it, add it to etcd_removed_members." ;;
	esac
done <<END
$members
END
exit $status
' keep_line_ends=1 rc=vn_etcd_comparison_rc stdout=vs_etcd_comparison_stdout -- /bin/sh -c '/bin/sh "$0" ' || return
	}
	task 'etcd : Compare the members with the inventory' '<built-in>/etcd/tasks/members.yml:2' check= \
		calls || return

	# etcd : Report members that the inventory lacks
	calls() {
		# rstrip(lstrip(etcd_comparison.stdout, " \t\n\r\v\f\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"), " \t\n\r\v\f\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u20...
		compute '
function part1() {
	return trimLeft(Arg["etcd_comparison.stdout"], " \011\n\015\013\014\034\035\036\037\302\205\302\240\341\232\200\342\200\200\342\200\201\342\200\202\342\200\203\342\200\204\342\200\205\342\200\206\342\200\207\342\200\210\342\200\211\342\200\212\342\200\250\342\200\251\342\200\257\342\201\237\343\200\200")
}
function part2() {
	return trimRight(part1(), " \011\n\015\013\014\034\035\036\037\302\205\302\240\341\232\200\342\200\200\342\200\201\342\200\202\342\200\203\342\200\204\342\200\205\342\200\206\342\200\207\342\200\210\342\200\211\342\200\212\342\200\250\342\200\251\342\200\257\342\201\237\343\200\200")
}
END { answer(part2()) }
' etcd_comparison.stdout="$vs_etcd_comparison_stdout" || return
		t1=$r
		if ! [ "$t1" = '' ]; then
			steps() {
				# etcd_comparison.stdout | trim
				compute '
function part1() {
	return trimLeft(Arg["etcd_comparison.stdout"], " \011\n\015\013\014\034\035\036\037\302\205\302\240\341\232\200\342\200\200\342\200\201\342\200\202\342\200\203\342\200\204\342\200\205\342\200\206\342\200\207\342\200\210\342\200\211\342\200\212\342\200\250\342\200\251\342\200\257\342\201\237\343\200\200")
}
function part2() {
	return trimRight(part1(), " \011\n\015\013\014\034\035\036\037\302\205\302\240\341\232\200\342\200\200\342\200\201\342\200\202\342\200\203\342\200\204\342\200\205\342\200\206\342\200\207\342\200\210\342\200\211\342\200\212\342\200\250\342\200\251\342\200\257\342\201\237\343\200\200")
}
END { answer(part2()) }
' etcd_comparison.stdout="$vs_etcd_comparison_stdout" || return
				t2=$r
				say "$t2" || return
			}
			call steps || return
		fi
	}
	task 'etcd : Report members that the inventory lacks' '<built-in>/etcd/tasks/members.yml:11' \
		calls || return

	# skydns : Create the group
	task 'skydns : Create the group' '<built-in>/skydns/tasks/main.yml:26' \
		call group_account skydns system=1 || return

	# skydns : Look for the user
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			changed=''
			if ! { [ 0 -eq "$vn_skydns_account_rc" ] || [ 2 -eq "$vn_skydns_account_rc" ]; }; then
				failed=1
			else
				failed=''
			fi
		}
		call judged run rc=vn_skydns_account_rc -- getent passwd skydns || return
	}
	task 'skydns : Look for the user' '<built-in>/skydns/tasks/main.yml:32' check= \
		calls || return

	# skydns : Create the user
	calls() {
		if ! [ "$vn_skydns_account_rc" -eq 0 ]; then
			call user_account skydns group=skydns home=/nonexistent shell=/sbin/nologin system=1 || return
		fi
	}
	task 'skydns : Create the user' '<built-in>/skydns/tasks/main.yml:40' \
		calls || return

	# One look at these paths serves the next tasks, until one makes a change.
	survey \
		attributes=/var/cache/skydns \
		attributes=/usr/local/bin \
		attributes=/etc/skydns \
		content=/etc/skydns/etcd-ca.crt \
		content=/etc/skydns/etcd.crt \
		content=/etc/skydns/etcd.key \
		content=/usr/local/bin/skydns-wait \
		content=/etc/skydns/Corefile \
		content=/etc/systemd/system/skydns.service

	# skydns : Create the download folder
	task 'skydns : Create the download folder' '<built-in>/skydns/tasks/main.yml:51' \
		call directory path=/var/cache/skydns mode=0700 || return

	# skydns : Create the other folders
	calls() {
		call_for /usr/local/bin directory path=/usr/local/bin mode=0755 || return
		call_for /etc/skydns directory path=/etc/skydns mode=0755 || return
	}
	task 'skydns : Create the other folders' '<built-in>/skydns/tasks/main.yml:57' \
		calls || return

	# skydns : Write the certificates and keys
	calls() {
		call_for etcd-ca.crt write_file path=/etc/skydns/etcd-ca.crt name=ca.crt mode=0640 group=skydns content='<secret secrets/etcd/ca.crt>' || return
		call_for etcd.crt write_file path=/etc/skydns/etcd.crt name=skydns.crt mode=0640 group=skydns content='<secret secrets/etcd/skydns.crt>' || return
		call_for etcd.key write_file path=/etc/skydns/etcd.key name=skydns.key mode=0640 group=skydns content='<secret secrets/etcd/skydns.key>' || return
	}
	task 'skydns : Write the certificates and keys' '<built-in>/skydns/tasks/main.yml:64' task_secret=content notify=skydns:Restart+skydns diffing='' \
		calls || return

	# skydns : Write the health script
	task 'skydns : Write the health script' '<built-in>/skydns/tasks/main.yml:80' \
		call write_file path=/usr/local/bin/skydns-wait name=skydns-wait.j2 mode=0755 content='#!/bin/sh
# Ansible managed
# skydns-wait SECONDS waits until the server is healthy.
deadline=$(($(date +%s) + $1))
ask() { curl -fsS --noproxy '\''*'\'' --max-time 2 -o /dev/null "$@"; }

is_healthy() {
	systemctl is-active skydns.service || return
	# etcd may come later (curl'\''s 6, 7 and 28), but must not turn the server away.
	for etcd in https://127.0.0.1:2379; do
		ask --cacert /etc/skydns/etcd-ca.crt --cert /etc/skydns/etcd.crt --key /etc/skydns/etcd.key "$etcd/version" ||
			case $? in 6 | 7 | 28) ;; *) echo "from $etcd" && return 1 ;; esac
	done
}

until answer=$(is_healthy 2>&1); do
	if [ "$answer" = inactive ] || [ "$(date +%s)" -ge "$deadline" ]; then
		echo "skydns is not healthy: $answer" >&2
		journalctl --unit skydns.service --lines 5 --no-pager >&2
		exit 1
	fi
	sleep 1
done
' || return

	# skydns : Write the configuration
	task 'skydns : Write the configuration' '<built-in>/skydns/tasks/main.yml:86' notify=skydns:Restart+skydns \
		call write_file path=/etc/skydns/Corefile name=Corefile.j2 mode=0644 content='# Ansible managed
skydns.local:53 {
    bind 192.168.122.11
    etcd {
        path /skydns
        endpoint https://127.0.0.1:2379
        tls /etc/skydns/etcd.crt /etc/skydns/etcd.key /etc/skydns/etcd-ca.crt
    }
    loadbalance
    errors
}
' || return

	# skydns : Write the unit
	task 'skydns : Write the unit' '<built-in>/skydns/tasks/main.yml:93' notify='skydns:Restart+skydns daemon-reload' \
		call write_file path=/etc/systemd/system/skydns.service name=skydns.service.j2 mode=0644 content='# Ansible managed
[Unit]
Description=DNS from the keys in etcd
Wants=network-online.target
After=network-online.target etcd.service
StartLimitIntervalSec=0

[Service]
Type=exec
User=skydns
Group=skydns
AmbientCapabilities=CAP_NET_BIND_SERVICE
ExecStart=/usr/local/bin/coredns -conf /etc/skydns/Corefile
# CoreDNS tells systemd nothing. This makes a start fail if it never listens.
ExecStartPost=+/bin/sh -ec '\''until ss -Hlnup | grep -q "pid=$$MAINPID,"; do kill -0 $$MAINPID; sleep 0.2; done'\''
Restart=always
RestartSec=5

[Install]
WantedBy=multi-user.target
' || return

	end_survey

	# skydns : Download CoreDNS
	task 'skydns : Download CoreDNS' '<built-in>/skydns/tasks/coredns.yml:2' \
		call fetch url=https://github.com/coredns/coredns/releases/download/v1.14.7/coredns_1.14.7_linux_amd64.tgz path=/var/cache/skydns/coredns_1.14.7_linux_amd64.tgz checksum=sha256:9a09356438c6d9591cb80011a2a7a52f87fc3a113f6690e41f243f98b98faac9 mode=0644 || return

	# skydns : Unpack CoreDNS
	task 'skydns : Unpack CoreDNS' '<built-in>/skydns/tasks/coredns.yml:9' \
		call unpack into=/var/cache/skydns archive=/var/cache/skydns/coredns_1.14.7_linux_amd64.tgz || return

	# skydns : Install CoreDNS
	task 'skydns : Install CoreDNS' '<built-in>/skydns/tasks/coredns.yml:15' notify=skydns:Restart+skydns \
		call write_file from=/var/cache/skydns/coredns path=/usr/local/bin/coredns name=coredns mode=0755 || return

	# skydns : Start skydns at boot
	task 'skydns : Start skydns at boot' '<built-in>/skydns/tasks/main.yml:113' \
		call systemd_unit name=skydns.service enabled=yes || return

	# skydns : Look whether skydns is healthy
	calls() {
		verdict() {
			[ -z "$settled$skipped" ] || return 0
			if ! [ "$vn_skydns_probe_rc" -eq 0 ]; then
				changed=1
			else
				changed=''
			fi
			failed=''
		}
		call judged run rc=vn_skydns_probe_rc -- /usr/local/bin/skydns-wait 5 || return
	}
	task 'skydns : Look whether skydns is healthy' '<built-in>/skydns/tasks/main.yml:118' notify='skydns:Start+skydns skydns:Wait+until+skydns+is+healthy' check= \
		calls || return

	# Handler: etcd : Check that no other member is down
	handler_check_that_no_other_member_is_down() {
		# etcd : Check that no other member is down
		task 'etcd : Check that no other member is down' '<built-in>/etcd/handlers/main.yml:2' \
			call never_changed run script=1 content='#!/bin/sh
# Fails if restarting this member would leave two down.
# shellcheck disable=SC1091,SC2016,SC2086,SC2154
. /etc/etcd/members.sh
systemctl is-active --quiet etcd.service && has_data && [ ! -e "$joining" ] || exit 0

survey "$url" $others
# None answers while the protocol changes, and the inventory stands in.
[ "$members" ] || members=$(echo "$group" | tr , '\''\n'\'' | sed -E '\''s/^([^=]*)=(.*)/- \2 voter unknown \1/'\'')

voters=1 up=1 down='\'''\''
while read -r _ at role client member; do
	[ "$role" = voter ] && [ "$member" != "$name" ] || continue
	voters=$((voters + 1))
	if is_up "$at"; then
		up=$((up + 1))
	elif [ "$client" != - ]; then
		down=$member
	fi
done <<END
$members
END

# With no quorum there is nothing to lose, and the restart may be the cure.
[ "$down" ] && [ $((up * 2)) -gt $voters ] || exit 0
echo "not restarting while $down is down: mend it first (-l $down), or set etcd_restart_guard=false" >&2
exit 1
' keep_line_ends=1 -- /bin/sh -c '/bin/sh "$0"' || return
	}
	pay etcd:Check+that+no+other+member+is+down handler_check_that_no_other_member_is_down final || return

	# Handler: etcd : Restart etcd
	handler_restart_etcd() {
		# etcd : Restart etcd
		task 'etcd : Restart etcd' '<built-in>/etcd/handlers/main.yml:13' notify='etcd:Start+etcd etcd:Wait+until+etcd+is+healthy' \
			call systemd_unit name=etcd.service to=restart daemon_reload=1 || return
	}
	pay etcd:Restart+etcd handler_restart_etcd final || return

	# Handler: etcd : Start etcd
	handler_start_etcd() {
		# etcd : Start etcd
		task 'etcd : Start etcd' '<built-in>/etcd/handlers/main.yml:31' \
			call systemd_unit name=etcd.service to=start || return
	}
	pay etcd:Start+etcd handler_start_etcd final || return

	# Handler: etcd : Wait until etcd is healthy
	handler_wait_until_etcd_is_healthy() {
		# etcd : Wait until etcd is healthy
		task 'etcd : Wait until etcd is healthy' '<built-in>/etcd/handlers/main.yml:37' \
			call never_changed run -- /usr/local/bin/etcd-wait 120 || return
	}
	pay etcd:Wait+until+etcd+is+healthy handler_wait_until_etcd_is_healthy final || return

	# Handler: skydns : Restart skydns
	handler_restart_skydns() {
		# skydns : Restart skydns
		task 'skydns : Restart skydns' '<built-in>/skydns/handlers/main.yml:2' notify='skydns:Start+skydns skydns:Wait+until+skydns+is+healthy' \
			call systemd_unit name=skydns.service to=restart daemon_reload=1 || return
	}
	pay skydns:Restart+skydns handler_restart_skydns final || return

	# Handler: skydns : Start skydns
	handler_start_skydns() {
		# skydns : Start skydns
		task 'skydns : Start skydns' '<built-in>/skydns/handlers/main.yml:9' \
			call systemd_unit name=skydns.service to=start || return
	}
	pay skydns:Start+skydns handler_start_skydns final || return

	# Handler: skydns : Wait until skydns is healthy
	handler_wait_until_skydns_is_healthy() {
		# skydns : Wait until skydns is healthy
		task 'skydns : Wait until skydns is healthy' '<built-in>/skydns/handlers/main.yml:15' \
			call never_changed run -- /usr/local/bin/skydns-wait 120 || return
	}
	pay skydns:Wait+until+skydns+is+healthy handler_wait_until_skydns_is_healthy final || return

	# Handler: etcd : Reload Consul for etcd
	handler_reload_consul_for_etcd() {
		# etcd : Reload Consul for etcd
		task 'etcd : Reload Consul for etcd' '<built-in>/etcd/handlers/main.yml:21' \
			call run -- consul reload || return
	}
	pay etcd:Reload+Consul+for+etcd handler_reload_consul_for_etcd final || return

	# Handler: etcd : Restart etcd's timer
	handler_restart_etcd_s_timer() {
		# etcd : Restart etcd's timer
		task 'etcd : Restart etcd'\''s timer' '<built-in>/etcd/handlers/main.yml:25' \
			call systemd_unit name=etcd-snapshot.timer to=restart daemon_reload=1 || return
	}
	pay etcd:Restart+etcd%27s+timer handler_restart_etcd_s_timer final || return

	# Handler: etcd : Remove members once etcd is healthy
	handler_remove_members_once_etcd_is_healthy() {
		# etcd : Remove members once etcd is healthy
		calls() {
			verdict() {
				[ -z "$settled$skipped" ] || return 0
				if ! [ "$vs_etcd_removal_stdout" = '' ]; then
					changed=1
				else
					changed=''
				fi
			}
			call judged run script=1 content='#!/bin/sh
# remove.sh NAME... removes the members that have these names or IDs, and prints each that it removed.
# Several hosts may run it at once.
# shellcheck disable=SC1091,SC2016,SC2086,SC2154
. /etc/etcd/members.sh
has_data || exit 0
wanted=" $* "

refuse() {
	echo "not removing $member: $*" >&2
	exit 1
}

# Sets $id, $at, $role, $client and $member. One that is down goes first, as that never costs the quorum.
choose() {
	survey "$url" $others
	member=$*
	[ "$members" ] || refuse "no member answers"
	chosen='\'''\''
	while read -r id at role client member; do
		case $wanted in *" $id "* | *" $member "*) chosen="$id $at $role $client $member" ;; *) continue ;; esac
		is_up "$at" || return 0
	done <<-END
		$members
	END
	[ "$chosen" ] && read -r id at role client member <<-END
		$chosen
	END
}

check_quorum() {
	left=0 up=0 down='\'''\''
	for other in $(pick '\''$3 == "voter" { print $2 }'\''); do
		[ "$other" != "$at" ] || continue
		left=$((left + 1))
		if is_up "$other"; then up=$((up + 1)); else down="$down $other"; fi
	done
	[ $((up * 2)) -gt $left ] || refuse "that would cost the quorum, as only $up of the other $left members would be up. Mend these first:$down"
}

# etcd itself refuses for some seconds after a member has started.
deadline=$(($(date +%s) + 30))
while choose "$@"; do
	[ "$member" != - ] || member=$id
	case ,$group, in *",$member="* | *"=$at,"*) ! is_up "$at" || refuse "it is alive, and its name or address is in the inventory" ;; esac
	[ "$role" = learner ] || check_quorum
	# If it leads, it hands over, which saves an election. Otherwise this fails.
	! is_up "$at" || "$bin/etcdctl" --endpoints="$client" move-leader "$(pick '\''$5 == name { print $1 }'\'')" >/dev/null 2>&1
	if said=$("$bin/etcdctl" --endpoints="$local_client" member remove "$id" 2>&1); then
		echo "removed $member"
	elif [ "$(date +%s)" -ge $deadline ]; then
		refuse "${said##*Error: }"
	fi
	sleep 1
done
' keep_line_ends=1 stdout=vs_etcd_removal_stdout -- /bin/sh -c '/bin/sh "$0" ' || return
		}
		task 'etcd : Remove members once etcd is healthy' '<built-in>/etcd/handlers/main.yml:43' \
			calls || return
	}
	pay etcd:Remove+members+once+etcd+is+healthy handler_remove_members_once_etcd_is_healthy final || return
}

# The run, once the node is checked and locked.
plays() {
	play 1 || return
}

# The releases that the roles install, and how to tell which the host has.
releases() {
	check_release etcd 3.6.14 /usr/local/bin/etcd --version
}

# ---- The settings ----

# A variable that the caller exported would pass this script's values to every program.
set -f
for name in $(export -p); do
	case ${name%%=*} in
	"$name" | *_proxy | *[!abcdefghijklmnopqrstuvwxyz0123456789_]*) ;;
	[[:lower:]]*) unset -v "${name%%=*}" ;;
	esac
done

# The state folder, and what the node must be and have.
state=${ROLEC_STATE_DIR:-/var/lib/rolec}
machine=x86_64
programs=''

# The unit that this script takes over from, and the handlers that can be owed.
boot_unit=rolec-boot.service boot_unit_file=/etc/systemd/system/rolec-boot.service boot_session=/etc/pam.d/rolec-boot
handlers='etcd:Check+that+no+other+member+is+down etcd:Reload+Consul+for+etcd etcd:Remove+members+once+etcd+is+healthy etcd:Restart+etcd etcd:Restart+etcd%27s+timer etcd:Start+etcd etcd:Wait+until+etcd+is+healthy skydns:Restart+skydns skydns:Start+skydns skydns:Wait+until+skydns+is+healthy'

# The files that --diff never shows.
secret_files='/etc/etcd/pki/ca.crt
/etc/etcd/pki/member.crt
/etc/etcd/pki/member.key
/etc/skydns/etcd-ca.crt
/etc/skydns/etcd.crt
/etc/skydns/etcd.key'

# The files whose certificates --status and a rollout check for expiry.
expiry_days=30
certificate_files() {
	written_certificates pattern=/etc/etcd/pki/ca.crt
	written_certificates pattern=/etc/etcd/pki/member.crt
	written_certificates pattern=/etc/skydns/etcd-ca.crt
	written_certificates pattern=/etc/skydns/etcd.crt
}

# The variables of the tasks.
vn_auto_reboot_probes_rc=0
vn_auto_reboot_probes_rc__2=0
vn_etcd_account_rc=0
vs_etcd_upgrade_snapshot_stdout=
vn_etcd_probe_rc=0
vn_etcd_comparison_rc=0
vs_etcd_comparison_stdout=
vn_skydns_account_rc=0
vn_skydns_probe_rc=0
vs_etcd_removal_stdout=
variables='vn_auto_reboot_probes_rc vn_auto_reboot_probes_rc__2 vn_etcd_account_rc vs_etcd_upgrade_snapshot_stdout vn_etcd_probe_rc vn_etcd_comparison_rc vs_etcd_comparison_stdout vn_skydns_account_rc vn_skydns_probe_rc vs_etcd_removal_stdout'

# For the journal: its name, the play and tasks that depend on each change, and what format 1 calls the saved variables.
journal_name=site.yml partial=''
dependents_of() {
	false
}
todays_name() {
	false
}

# The unit that goes on with a run after a reboot.
resume_unit=rolec-resume.service resume_unit_file=/etc/systemd/system/rolec-resume.service resume_session=/etc/pam.d/rolec-resume

# For --stage, which stops before a write to live_paths, and --prune, which keeps what is in_use.
playbook=site.yml
play_names=1=Run+etcd%2C+and+DNS+on+top+of+it
restarters='etcd-snapshot.timer=1,etcd:Restart+etcd%27s+timer etcd.service=1,etcd:Check+that+no+other+member+is+down,etcd:Restart+etcd skydns.service=1,skydns:Restart+skydns'
unit_folders='/etc/systemd/system /run/systemd/system /usr/local/lib/systemd/system /usr/lib/systemd/system /lib/systemd/system'
unprunable=''
live_paths=/etc/kubernetes/manifests
in_use='/etc/etcd/etcd.env
/etc/etcd/members.sh
/etc/etcd/pki/ca.crt
/etc/etcd/pki/member.crt
/etc/etcd/pki/member.key
/etc/etcd/settings.sh
/etc/founding/may-found.sh
/etc/group
/etc/passwd
/etc/shadow
/etc/skydns/Corefile
/etc/skydns/etcd-ca.crt
/etc/skydns/etcd.crt
/etc/skydns/etcd.key
/etc/systemd/system/etcd.service
/etc/systemd/system/etcd.service.d/10-options.conf
/etc/systemd/system/skydns.service
/nonexistent
/usr/local/bin/coredns
/usr/local/bin/etcd
/usr/local/bin/etcd-health
/usr/local/bin/etcd-launch
/usr/local/bin/etcd-snapshot
/usr/local/bin/etcd-wait
/usr/local/bin/etcdctl
/usr/local/bin/etcdutl
/usr/local/bin/skydns-wait
/usr/local/libexec/etcdctl
/var/cache/etcd
/var/cache/etcd/etcd-v3.6.14-linux-amd64.tar.gz
/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcd
/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcdctl
/var/cache/etcd/etcd-v3.6.14-linux-amd64/etcdutl
/var/cache/skydns
/var/cache/skydns/coredns
/var/cache/skydns/coredns_1.14.7_linux_amd64.tgz
/var/lib/etcd'

# ---- The runtime ----
#
# These are the functions that the plays need. Nothing runs until the last line calls main.
# A function answers in $r, or fails with the reason in $message. Its options are its local variables.
#   changing   comes before each change: it counts it, notes it in the journal, and is false under --check
#   try        runs a program as the task's user, and keeps its output in $message
#   a debt     is a handler that is owed, kept in the journal until it has succeeded
#   $work      is this run's private folder; $NL is a line feed, and $US ends each item of a list

# What the expressions above call. See "compute".
library_awk='
function raise(why) {
	if (Error == "")
		Error = why
}

# answer prints a result and a dot, which keeps its last line ends.
function answer(text) {
	checkText(text)
	if (Error != "")
		fail(Error)
	printf "%s.", text
}

function checkText(text) {
	if (index(text, "\300\200") || index(text, "\355") && text ~ /\355[\240-\277]/)
		raise("text with a NUL or half of a surrogate pair cannot be passed on")
}

function trimLeft(text, letters,   at, head) {
	for (at = 1; match(head = substr(text, at, 4), /^[^\200-\277][\200-\277]*/) && index(letters, substr(head, 1, RLENGTH)); at += RLENGTH)
		continue
	return substr(text, at)
}

function trimRight(text, letters,   size, last) {
	for (size = length(text); size; size -= RLENGTH) {
		last = substr(text, size > 4 ? size - 3 : 1, size > 4 ? 4 : size)
		if (!match(last, /[^\200-\277][\200-\277]*$/) || !index(letters, substr(last, RSTART)))
			break
	}
	return substr(text, 1, size)
}
'

arguments_awk='
# Reads NAME=VALUE arguments into Arg. They come as input, each ended by a byte
# that no UTF-8 has, so that they may be of any size and do not show in ps.

BEGIN { RS = "\377" }

{ Arg[substr($0, 1, index($0, "=") - 1)] = substr($0, index($0, "=") + 1) }

function matches(pattern, line) {
}
'

certificate_awk='
# Reports the certificates that end within so many days of now. Each record of the input has the way
# to renew, a label that is shown in place of the path, and the path, on a line each.
# Nothing of a file is printed but dates.

BEGIN {
	RS = "\377"
	FS = "\n"
	Mark = ENVIRON["event_mark"]
	for (i = 0; i < 64; i++) Digit[substr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", i + 1, 1)] = i
}

{
	Path = substr($0, length($1 $2) + 3)
	if (!(Path in Renewal)) {
		Paths[++PathCount] = Path
		Renewal[Path] = $1
		Label[Path] = $2
	}
}

END {
	RS = "\n"
	for (i = 1; i <= PathCount; i++) {
		Count = 0
		is_read = read_file(Paths[i])
		for (n = 1; n <= Count; n++) report(Paths[i], n, Ends[n])
		if (!is_read) report(Paths[i], 0, "")
	}
	show_renewal("")
}

# Fills Ends with the end of each certificate in a file, or "" for a damaged one.
function read_file(path,    line, status, lines) {
	while ((status = (getline line < path)) > 0) {
		if (!lines++ && (index(line, "0\201") == 1 || index(line, "0\202") == 1)) {
			read_binary(path)
			break
		}
		if (line !~ /^[ \t]*#/) {
			read_embedded(line)
			read_pem(line)
		}
	}
	close(path)
	end_embedded()
	if (InPem) end_pem("")
	return status >= 0
}

# Not every awk can hold a NUL. Keys start as certificates do, so what is not one is passed over.
function read_binary(path,    command, line, text) {
	gsub(/'\''/, "'\''\"'\''\"'\''", path)
	command = "base64 <'\''" path "'\''"
	while ((command | getline line) > 0) text = text line
	close(command)
	if ((text = not_after(text)) != "") Ends[++Count] = text
}

# Takes any text. A certificate may be indented, or in a string with \n for its line ends.
function read_pem(text,    at) {
	while (text != "") {
		if (!InPem) {
			if (!match(text, /-----BEGIN (TRUSTED |X509 )?CERTIFICATE-----/)) return
			text = substr(text, RSTART + RLENGTH)
			InPem = 1
		} else if (at = index(text, "-----")) {
			Pem = Pem substr(text, 1, at - 1)
			text = substr(text, at)
			end_pem(index(text, "-----END ") == 1 ? Pem : "")
		} else {
			Pem = Pem text
			return
		}
	}
}

function end_pem(text) {
	gsub(/\\[rn]|[\\ \t\r\n]/, "", text)
	Ends[++Count] = not_after(text)
	InPem = 0
	Pem = ""
}

# Finds PEM that is in base64 again, as in a kubeconfig. That may go on over further lines.
function read_embedded(line) {
	if (Embedded != "" && line ~ "^[ \t]*[A-Za-z0-9+/=]+\r?$") {
		gsub(/[ \t\r]/, "", line)
		Embedded = Embedded line
		return
	}
	end_embedded()
	while (match(line, "(certificate|authority)-data[\"'\'']?: *[\"'\'']?[A-Za-z0-9+/=]+|LS0tLS1CRUdJTiB[A-Za-z0-9+/=]*")) {
		Embedded = substr(line, RSTART, RLENGTH)
		line = substr(line, RSTART + RLENGTH)
		sub(/.*[ :"'\'']/, "", Embedded)
		if (line !~ /^\r?$/) end_embedded()
	}
}

function end_embedded(    at, size, text) {
	if (Embedded == "") return
	size = load(Embedded)
	if (!size && index(Embedded, "LS0t") == 1) end_pem("")
	Embedded = ""
	for (at = 0; at < size; at++) text = text sprintf("%c", byte(at))
	read_pem(text)
	if (InPem) end_pem("")
}

# Makes a text in base64 the one that byte reads, and returns its number of bytes.
function load(text) {
	sub(/=+$/, "", text)
	Encoded = text
	return text ~ "[^A-Za-z0-9+/]" ? 0 : int(length(text) * 3 / 4)
}

# A byte lies in two digits, from bit 0, 2 or 4 of the first.
function byte(at,    first, both) {
	first = int(at * 4 / 3) + 1
	both = Digit[substr(Encoded, first, 1)] * 64 + Digit[substr(Encoded, first + 1, 1)]
	return int(both / (at % 3 == 0 ? 16 : at % 3 == 1 ? 4 : 1)) % 256
}

# Moves At into the DER element there, if that has the tag and ends by Limit, and sets Size.
function enter(tag,    digits) {
	if (At + 2 > Limit || byte(At) != tag) return 0
	Size = byte(At + 1)
	At += 2
	if (Size >= 128) {
		digits = Size - 128
		if (digits < 1 || digits > 3) return 0
		for (Size = 0; digits--; At++) Size = Size * 256 + byte(At)
	}
	return At + Size <= Limit
}

function descend() {
	if (!enter(48)) return 0
	Limit = At + Size
	return 1
}

function skip(tag) {
	if (!enter(tag)) return 0
	At += Size
	return 1
}

# Returns the end of a certificate in base64 as YYYYMMDDhhmmss, or "". See RFC 5280, section 4.1.
function not_after(text,    time) {
	At = 0
	Limit = load(text)
	if (!descend() || !descend()) return ""
	# The version, which the first lacks; the serial number, the algorithm and the issuer; the start.
	if (byte(At) == 160 && !skip(160)) return ""
	if (!skip(2) || !skip(48) || !skip(48) || !descend() || !skip(byte(At))) return ""
	if (!enter(byte(At) == 23 ? 23 : 24)) return ""
	for (time = ""; Size--; At++) time = time sprintf("%c", byte(At) ? byte(At) : 32)
	if (time !~ /^[0-9]+Z$/) return ""
	if (length(time) == 13) time = (substr(time, 1, 2) + 0 < 50 ? "20" : "19") time
	if (length(time) != 15 || time !~ /^....(0[1-9]|1[0-2])(0[1-9]|[12].|3[01])([01].|2[0-3])[0-5].[0-5].Z$/) return ""
	return substr(time, 1, 14)
}

# Counts years from March, so that a leap day comes last.
function seconds(time,    year, month, day) {
	month = substr(time, 5, 2) - 3
	year = substr(time, 1, 4) - (month < 0)
	day = year * 365 + int(year / 4) - int(year / 100) + int(year / 400) + int(((month + 12) % 12 * 153 + 2) / 5) + substr(time, 7, 2) - 719469
	return ((day * 24 + substr(time, 9, 2)) * 60 + substr(time, 11, 2)) * 60 + substr(time, 13, 2)
}

function report(path, number, time,    status, shown, date) {
	if (time != "" && seconds(time) > now + days * 86400) return
	status = time == "" ? "unreadable" : seconds(time) < now + 0 ? "expired" : "expiring"
	shown = Label[path] != "" ? Label[path] : path
	gsub(/[\001-\037\177]/, "?", shown)
	date = substr(time, 1, 4) "-" substr(time, 5, 2) "-" substr(time, 7, 2)
	if (Mark != "") {
		date = time == "" ? "-" : date "T" substr(time, 9, 2) ":" substr(time, 11, 2) ":" substr(time, 13, 2) "Z"
		print Mark " certificate " status " " date " " number " " Count " " shown "\t" (time == "" ? "" : Renewal[path])
		return
	}
	show_renewal(time == "" ? "" : Renewal[path])
	if (Count > 1) shown = shown " (" number " of " Count ")"
	print "certificate: " shown " " (time == "" ? "cannot be read" : (status == "expired" ? "expired" : "expires") " on " date)
}

# Prints the way to renew once, below the certificates that share it.
function show_renewal(next_renewal) {
	if (Pending != "" && Pending != next_renewal) print "  hint: " Pending
	Pending = next_renewal
}
'

written_renewal='renew it in the project and roll out; for one from secrets/, see "rolec secrets renew --help"'

# Is "file", "into_new_folder" or "into_old_folder" during a copy within the node.
copying=

US=$(printf '\037')

CR=$(printf '\r')

NL='
'

# A byte that no UTF-8 text has.
NOT_TEXT=$(printf '\377')

STAGED='staged, and waiting for --resume'

# What a run knows of its own changes. A second attempt from one place must not take these for its own.
PROGRESS='owed made answers passed seen_passes'

# What else a place holds, beside the variables of the tasks.
STOP='stop_reason stop_step stop_title stop_identity stop_failures stop_view count_failed pruning diffing'

# How many paths the survey holds, and none once anything may have changed.
surveyed=0

regex_text_awk='
# What every program needs. Under LC_ALL=C awk counts bytes. Globals are capitalised.

BEGIN {
	# One character of UTF-8 beyond ASCII.
	Wide = "([\302-\337]|\340[\240-\277]|[\341-\354\356\357][\200-\277]|\355[\200-\237]|" \
		"(\360[\220-\277]|[\361-\363][\200-\277]|\364[\200-\217])[\200-\277])[\200-\277]"
	# Python'\''s white space.
	Space = "([\t-\r\034- ]|\302[\205\240]|\341\232\200|\342\200[\200-\212\250\251\257]|\342\201\237|\343\200\200)"
}

function fail(message) {
	print message > "/dev/stderr"
	exit 1
}

function octal(digits,   value) {
	for (value = 0; digits != ""; digits = substr(digits, 2))
		value = value * 8 + substr(digits, 1, 1)
	return value
}
'

# account_field DATABASE NAME NUMBER
account_field() {
	entry_fields "$(getent "$1" -- "$2")" "$3"
	[ "$r" ]
}

# entry_fields ENTRY NUMBER[,NUMBER]
# Is cut with no process.
entry_fields() {
	local IFS=: numbers="$2" number
	r=
	[ "$1" ] || return 0
	# shellcheck disable=SC2086
	set -- $1
	IFS=,
	for number in $numbers; do eval "r=\$r:\${$number-}"; done
	r=${r#:}
}

# change_account PROGRAM ARG...
change_account() {
	changing || return 0
	try "$@" -- "$name"
}

# group_account NAME [gid=] [system=1] [non_unique=1] [gid_min=] [gid_max=]
group_account() {
	local name="$1"
	shift
	local gid= system= "$@"
	set --
	if account_field group "$name" 3; then
		return 0
	else
		change_account groupadd "$@" ${system:+-r}
	fi
}

# user_account NAME [uid=] [group=] [groups=A,B [append=1]] [comment=] [home=] [shell=]
#     [system=1] [create_home=1] [password=] [locked=yes|no] [keep_password=1]
#     [move_home=1] [non_unique=1] [skeleton=] [umask=] [uid_min=] [uid_max=]
# An option that is given counts even if it is empty.
user_account() {
	local name="$1" exists= option value
	shift
	local groups=
	local group= append= home= system= create_home= "$@"
	local entry
	entry=$(getent passwd -- "$name")
	exists=${entry:+1}
	# Each of the options gives way to the argument, if any, that it calls for.
	for option; do
		shift
		value=${option#*=}
		case $option in
		group=*) is_primary_group || set -- "$@" -g "$group" ;;
		home=*) user_has 6 || set -- "$@" -d "$value" ;;
		shell=*) user_has 7 || set -- "$@" -s "$value" ;;
		esac
	done
	# A user who needs no change is in all the groups, so they exist.
	[ $# = 0 ] || { [ "$check" ] && [ -z "$exists" ]; } || groups_exist "$group,$groups" || return
	if [ "$exists" ]; then
		[ $# = 0 ] || change_account usermod "$@" || return
	else
		# useradd would fail to make a group after the user, where there is one.
		if [ -z "$group" ] && account_field group "$name" 1; then set -- "$@" -N; fi
		option=-M
		change_account useradd "$@" "$option" ${system:+-r}
	fi
}

# groups_exist A,B
# Fails in Ansible's words, where useradd or usermod would in its own.
groups_exist() {
	local IFS=, one
	for one in $1; do
		[ -z "$one" ] || account_field group "$one" 1 || fail "Group $one does not exist" || return
	done
}

# user_has NUMBER
# Tells whether that field of the user's entry is $value.
user_has() {
	entry_fields "$entry" "$1"
	[ "$exists" ] && [ "$r" = "$value" ]
}

is_primary_group() {
	account_field group "$group" 3 && value=$r && user_has 4
}

# set_attributes PATH
# A symbolic link is not followed, and has no mode.
set_attributes() {
	local bits="$mode"
	[ ! -L "$1" ] || bits=
	if seen_with_attributes "$1" "$bits"; then return 0; fi
	if has_attributes "$1" "$bits"; then return 0; fi
	if [ "$check" ] && [ "$owner$group" ]; then
		[ -z "$owner" ] || find / -prune -user "$owner" >/dev/null 2>&1 || is_missing "chown failed: failed to look up user $owner" || return "$missing"
		[ -z "$group" ] || find / -prune -group "$group" >/dev/null 2>&1 || is_missing "chgrp failed: failed to look up group $group" || return "$missing"
	fi
	show_attributes "$1" "$bits"
	changing || return 0
	# A needless chown would still strip capabilities and the setuid bit.
	has_attributes "$1" || try chown -h -- "$owner${group:+:$group}" "$1" || return
	# With fewer than five digits, GNU chmod keeps a directory's setgid bit.
	[ -z "$bits" ] || try chmod "00$bits" "$1"
}

# has_attributes PATH [BITS]
has_attributes() {
	[ -z "$2$owner$group" ] || {
		[ "$(find "$1" -prune ${owner:+-user "$owner"} ${group:+-group "$group"} ${2:+-perm "$2"})" ]
	} 2>/dev/null
}

# show_attributes PATH BITS
show_attributes() {
	[ -z "$diffing" ] || [ "$1" = "$staged" ] ||
		say "$1: $(stat -c 'mode %04a owner %U group %G' "$1" 2>&1) ->${2:+ mode $2}${owner:+ owner $owner}${group:+ group $group}"
}

# set_all_owners FIND-ARGUMENT...
# If find follows links, the caller sets $follow_all.
set_all_owners() {
	local no_follow=1
	[ "$owner$group" ] || return 0
	[ -z "$follow_all" ] || no_follow=
	set -- "$@" ! \( ${owner:+-user "$owner"} ${group:+-group "$group"} \)
	if try find "$@" && [ -z "$message" ]; then return 0; fi
	changing || return 0
	try find "$@" -exec chown ${no_follow:+-h} -- "$owner${group:+:$group}" {} +
}

# follow_link
# Makes $path the path that it leads to, if it is a symbolic link.
follow_link() {
	[ ! -L "$path" ] || path=$(readlink -f "$path" || printf %s "$path")
}

# absolute_path PATH
# No program can take the result for an option.
absolute_path() {
	case $1 in '' | /*) r=$1 ;; *) r=$PWD/$1 ;; esac
}

# Prints them for an operator or, under --mark, for a program.
report_certificates() {
	(go_home && certificate_files) | event_mark=$event_mark awk -v now="$(date +%s)" -v days="$expiry_days" "$certificate_awk"
}

# written_certificates pattern= [name=] [label=] [expand=1]
# Lists files that the playbook writes. Where that is into a folder, the file has the name.
written_certificates() {
	local pattern= name= label= "$@"
	local file renewal="$written_renewal" IFS=
	absolute_path "$pattern"
	set +f
	# shellcheck disable=SC2086
	set -f -- $r
	for file; do
		[ ! -d "$file" ] || file=${file%/}/$name
		list_certificate_file "$file" "$label"
	done
}

# list_certificate_file PATH [LABEL]
# A missing file is no news, unless a folder above it is closed to this user.
list_certificate_file() {
	local above="$1"
	while [ "$above" ] && [ ! -e "$above" ]; do above=${above%/*}; done
	if [ -f "$1" ] || { [ -d "$above" ] && [ ! -x "$above" ]; }; then print_certificate_file "$@"; fi
}

# print_certificate_file PATH [LABEL]
print_certificate_file() {
	printf '%s\n%s\n%s\377' "$renewal" "${2-}" "$1"
}

# add_change FOLDER KEY
# Makes a folder the newest change with that key. Sets $r to its name.
add_change() {
	local flag="${2%%@*}" number=100000 folder="$1" pass
	pass=${2#"$flag"}
	list_awaited "$flag" >"$folder/awaited"
	set +f
	set -- "$journal/changes/$flag"=*
	shift $(($# - 1))
	# The numbers have one length, so that they sort as text.
	[ ! -d "$1" ] || { number=${1##*=} && number=$((${number%%@*} + 1)); }
	r=$flag=$number$pass
	set -f -- "$folder"/*/*
	{ sync "$@" && mv "$folder" "$journal/changes/$r" && sync "$journal/changes"; } || unwritable
}

# list_awaited FLAG
# The script's function "dependents_of" answers with PLAY,TASK,...: the last play and the tasks that depend on a flag.
list_awaited() {
	! dependents_of "$1" || printf '%s\n' "${r#*,}"
}

# find_waiting FOLDER
# Sets $r to the tasks that no run has come past since a change.
find_waiting() {
	local IFS=, awaited= name
	r=
	[ ! -f "$1/awaited" ] || [ -e "$1/cancelled" ] || read -r awaited <"$1/awaited"
	for name in $awaited; do
		[ -e "$1/passed.$name" ] || [ -e "$1/answered.$name" ] || r="$r $name"
	done
}

# release_changes PLAY
# Follows a play that has succeeded, and drops the changes that no later one depends on.
release_changes() {
	[ -z "$dry_run" ] && [ -d "$journal/changes" ] || return 0
	local play="$1" path key
	set +f
	set -f -- "$journal"/changes/*
	for path; do
		shift
		key=${path##*/}
		key=${key%=*}
		if [ -d "$path" ] && is_released; then set -- "$@" "$path"; fi
	done
	[ $# = 0 ] || discard "$@"
}

# Tells whether $play is the last to need the change at $path, which has the key $key.
is_released() {
	if has_word "$handlers" "$key"; then
		[ ! -e "$journal/debts/$key" ]
	elif ! dependents_of "$key" || [ "${r%%,*}" != "$play" ]; then
		return 1
	elif [ "$partial" ]; then
		# A task that the tags leave out may still be waiting.
		has_word "$made" "${path##*/}" || { find_waiting "$path" && [ -z "$r" ]; }
	fi
}

# compute PROGRAM NAME=VALUE...
# The program finds the values in Arg. They come as input, and the program in a
# file, so that both may be of any size and neither shows in ps.
compute() {
	awk_prelude
	printf '%s\n' "$r" "$library_awk" "$1" >"$work/expression.awk" || raise "cannot write to $work" || return
	shift
	for r; do
		case $r in *"$NOT_TEXT"*) raise 'a run-time value must be text, and this one has binary data' || return ;; esac
	done
	r=$(printf '%s\377' "$@" | filter_output=$work/filtered awk -f "$work/expression.awk" 2>"$work/why") ||
		raise "$(head -c 2000 "$work/why")" || return
	r=${r%.}
}

# find_debts DEBT
# Sets $debt_folder. What systemd is owed belongs to the machine, and all else to the playbook.
find_debts() {
	case $1 in
	daemon-reload | unit=*) debt_folder=$state/debts ;;
	*) debt_folder=$journal/debts ;;
	esac
}

# Puts the task's debts on disk, noting in $task_debts those that are new.
incur_debts() {
	local IFS=' ' debt
	for debt in $notify; do
		find_debts "$debt"
		[ ! -e "$debt_folder/$debt" ] || continue
		if [ "$debt_folder" = "$state/debts" ]; then create_state; else open_journal debts; fi
		{ true >"$debt_folder/$debt" && sync "$debt_folder"; } || unwritable
		task_debts="$task_debts $debt"
	done
}

# Ends a task. As in Ansible, only one that succeeds with a change notifies.
settle_debts() {
	local debt
	case $task_result:$task_began:$task_changed in
	changed:*)
		owed="$owed$notify "
		[ -z "$dry_run" ] || return 0
		incur_debts
		;;
	failed:1:*)
		# It may have made half a change, so its debts stay for the next run.
		;;
	*)
		for debt in $task_debts; do withdraw_debt "$debt"; done
		;;
	esac
}

# is_owed DEBT
is_owed() {
	has_word "$owed" "$1"
}

# pay DEBT HANDLER [final | 'LATER_KEY...'] ['KEY...' 'VARIABLE...']
# Runs a handler that is owed, with the values that were saved with those changes. An inherited
# debt waits for the final flush, and outlasts an earlier one that cannot yet see its change.
pay() {
	local task_step="$2" resumed=
	is_due "$@" || return 0
	if [ -z "$seeking" ]; then
		hold "the handler $1"
		announce handler "$1"
	fi
	"$2" ||
		return
	[ -z "$seeking" ] || return 0
		clear_debt "$1"
}

# is_due DEBT HANDLER [final]
# A resumed run looks for its place in every handler.
is_due() {
	has_arrived "$2" || return 0
	! is_owed "$1" || return 0
	[ "$3" = final ] && is_inherited "$1"
}

# is_inherited DEBT
is_inherited() {
	# --check neither writes the debts of --prune, nor takes over those of a boot.
	if [ "$dry_run" ] && { has_word "$pruned_debts" "$1" || [ -e "$state/debts/$1" ]; }; then
		return 0
	fi
	find_debts "$1"
	[ -e "$debt_folder/$1" ]
}

# disown_debt DEBT
# This run no longer owes it. Its file stays.
disown_debt() {
	while is_owed "$1"; do owed="${owed%%" $1 "*} ${owed#*" $1 "}"; done
}

# withdraw_debt DEBT
# Deletes its file, unless it is the reload: a unit file may have changed, whatever its task reports.
withdraw_debt() {
	find_debts "$1"
	[ "$1" = daemon-reload ] || rm -f "$debt_folder/$1"
}

# clear_debt DEBT
clear_debt() {
	disown_debt "$1"
	[ -z "$dry_run" ] || return 0
	withdraw_debt "$1"
}

# reload_systemd [force]
reload_systemd() {
	[ -z "$check" ] || return 0
	[ "$1" ] || [ -e "$state/debts/daemon-reload" ] || return 0
	message=$(systemctl daemon-reload 2>&1) && rm -f "$state/debts/daemon-reload"
}

# As in Ansible, a notification that no flush has answered ends with its play.
forget_notifications() {
	local debt
	for debt in $owed; do
		clear_debt "$debt"
	done
}

# fetch url= path= [checksum=ALGORITHM:HEX] [force=1] [backup=1] [mode=] [owner=] [group=] [selabel=]
#     [written=VARIABLE] [backup_path=VARIABLE] [summary=VARIABLE] [status=VARIABLE]
#     and the options of download
fetch() {
	local since= answer=0 answer_name= answer_size= status= summary= written=
	local url= path= checksum= force= timeout=10 mode= owner= group= "$@"
	store "$written" "$path"
	store "$status" 0
	store "$summary" 'file already exists'
	[ "$checksum$force" ] || [ ! -f "$path" ] || since=$(date -ur "$path" '+%a, %d %b %Y %T GMT')
	if [ -f "$path" ] && [ "$checksum" ] && [ -z "$force" ] && is_pinned "$path"; then
		set_attributes "$path" || return
		return
	fi
	# Under --check, an earlier step may only have pretended to start the server.
	if [ "$dry_run" ] && [ "$check" ] && { [ ! -e "$path" ] || { [ "$checksum" ] && [ -f "$path" ] && [ -z "$force" ]; }; }; then
		changed=1
		return
	fi
	download "$url"
	set -- $?
	[ "$answer" = 200 ] || store "$status" "$answer"
	if [ "$answer" = 304 ] && [ "$since" ]; then
		store "$summary" 'HTTP Error 304: Not Modified'
		detail=
		return
	fi
	[ "$1" = 0 ] || return
	store "$summary" "OK (${answer_size:-unknown} bytes)"
	[ ! -d "$path" ] || path=${path%/}/$answer_name
	store "$written" "$path"
	[ -z "$checksum" ] || is_pinned "$work/content" || fail "The checksum for $path did not match ${checksum#*:}; it was $r." || return
	{ [ -L "$path" ] && cmp -s "$path" "$work/content"; } ||
		install_file "$path" "$work/content" record || return
	[ "$check" ] || store "$status" "$answer"
}

# is_pinned PATH
is_pinned() {
	has_digest "$1" "${checksum%%:*}" "${checksum#*:}"
}

# name_in_url URL
name_in_url() {
	r=${1%%[?#]*}
	case $r in *://*) r=${r#*://}/ && r=${r#*/} && r=${r%/} ;; esac
	r=${r##*/}
	r=${r:-index.html}
}

# download URL
# Leaves the body in $work/content, and so does not run as the call's user. It reads
# the caller's timeout= [headers=LIST]
# [user= password= [basic=1]] [cert=] [key=] [insecure=1] [direct=1]
# [no_netrc=1] [keep_encoding=1] [pinned=], and $since.
download() {
	local address="$1" outcome
	true >"$work/response"
	true >"$work/content"
	if command -v curl >/dev/null; then
		set -- "$@" -D "$work/response" ${since:+-H "If-Modified-Since: $since"}
		run_curl -fL --url "$@"
	else
		set -- -- "$1"
		is_wget_safe "$2" || return
		set -- -S ${since:+--header "If-Modified-Since: $since"} "$@"
		# A BusyBox that was built without -T crashes on it.
		! wget --help 2>&1 | grep -q -e -T || set -- -T "$timeout" "$@"
		try wget -nv -t 1 -U ansible-httpget -O "$work/content" "$@"
	fi
	outcome=$?
	# wget prints the headers among its messages.
	[ -s "$work/response" ] || printf '%s\n' "$message" >"$work/response"
	read_response "$address" <"$work/response" || return
	[ "$outcome" = 0 ] || detail=$message message='Request failed'
	return "$outcome"
}

# run_curl ARG...
# Adds the options of download.
run_curl() {
	try curl -qsSg -A ansible-httpget --netrc-optional --connect-timeout "$timeout" -y "$timeout" -o "$work/content" "$@"
}

# is_wget_safe URL
# BusyBox's wget may accept any certificate. It is the one that has no --version.
is_wget_safe() {
	case $1 in [Hh][Tt][Tt][Pp][Ss]:*) ;; *) return 0 ;; esac
	case $checksum in *://*) ;; ?*) return 0 ;; esac
	try wget --version || fail 'install curl, or give a checksum: this wget does not check certificates'
}

# read_response URL <HEADERS
# Sets $answer, $answer_name and $answer_size, from the last response of several.
read_response() {
	local IFS=" $CR" header value location="$1" named= encoding=
	answer=-1
	while read -r header value; do
		case $header in
		HTTP/*) answer=${value%% *} answer_size= named= encoding= ;;
		[Ll]ocation:) location=$value ;;
		[Cc]ontent-[Ll]ength:) answer_size=$value ;;
		[Cc]ontent-[Ee]ncoding:) encoding=$value ;;
		[Cc]ontent-[Dd]isposition:) named=$value ;;
		esac
	done
	case $answer in -1 | [1-5][0-9][0-9]) ;; *) answer=-1 ;; esac
	case $named in
	*filename=\"*) r=${named#*filename=\"} && r=${r%%\"*} ;;
	*filename=*) r=${named#*filename=} && r=${r%%[;"$CR"]*} ;;
	*) name_in_url "$location" ;;
	esac
	answer_name=${r##*/}
	[ "$encoding$outcome$answer" = gzip0200 ] || return 0
	{ gzip -dc <"$work/content" >"$work/decoded" && mv "$work/decoded" "$work/content"; } || fail 'the response is not valid gzip'
}

# write_file path= content=|encoded=|preloaded=|from= [name=] [sha1=] [mode=|mode_of_source=1] [owner=] [group=]
#     [parents=1 [parents_mode=]] [keep=1] [follow=1] [follow_inside=1] [validate=] [backup=1]
#     [written=VARIABLE] [backup_path=VARIABLE] [replaced=VARIABLE]
#     [validator_status=VARIABLE] [validator_stdout=VARIABLE] [validator_stderr=VARIABLE]
write_file() {
	local copying=
	local path= name= content= encoded= from= mode= owner= group= "$@"
	[ "${1%%=*}" != from ] || [ -e "$from" ] || is_missing "Source $from not found" || return "$missing"
	if [ "$from" ]; then
		[ -f "$from" ] || [ -d "$from" ] || fail "Cannot copy invalid source '$from': not a file" || return
		copying='file'
	fi
	if [ -d "$from" ]; then
		copy_directory
		return
	fi
	if [ "$name" ] && { [ -d "$path" ] || [ "${path%/}" != "$path" ]; }; then
		path=${path%/}/${name##*/}
	fi
	[ ! -d "$path" ] || fail "$path is a directory" || return
	# A file that is known to have the content is its own source.
	if [ -z "$from$encoded" ] && [ -f "$path" ] && [ ! -L "$path" ] && seen_holding "$path" "$content"; then
		from=$path
	fi
	[ "$from" ] || { from=$work/content && print_content >"$from"; } || fail "cannot write $from" || return
	install_file "$path" "$from" record
}

# is_there PATH
is_there() {
	[ -e "$1" ] || [ -L "$1" ]
}

# is_missing MESSAGE || return "$missing"
# Fails the step for want of a path. Under --check, an earlier step may only
# have pretended to make that, so the step counts as a change.
is_missing() {
	missing=1
	[ -z "$dry_run" ] || [ "$count_changed$task_changed" = 0 ] || changed=1 missing=0
	fail "$1"
}

# Merges the directory $from into $path. As in Ansible, $mode is only for the
# top, and the owners are for everything there, copied or not.
copy_directory() {
	local follow_all=
	[ -d "${path%/*}/" ] || [ "${path%/}" != "$path" ] || is_missing "Destination directory ${path%/*} does not exist" || return "$missing"
	path=${path%/}/${from##*/}
	merge_directory "$from" "${path%/}" || return
	[ -d "$path" ] || return 0
	set_all_owners "$path" && set_attributes "$path"
}

# merge_directory FROM TO
merge_directory() {
	local copying=into_old_folder
	if [ ! -d "$2/" ] && changing; then
		make_parents "$2" '' && try mkdir -m "$(stat -Lc %a "$1")" "$2" || return
		copying=into_new_folder && copy_label "$1/" "$2"
	fi
	local entry to mode= owner= group= validate= backup= backup_path=
	(launch test -r "$1/.") || fail "cannot read $1" || return
	set +f
	set -f -- "$2" "$1"/* "$1"/.[!.]* "$1"/..?*
	to=$1
	shift
	for entry; do
		set -- "$to/${entry##*/}"
		r=$entry
		if [ -L "$r" ]; then
			if [ "$(readlink "$entry")" != "$(readlink "$1")" ] && changing; then
				try cp -dfT "$entry" "$1" || return
			fi
			[ "$copying" != into_new_folder ] || copy_label "$entry" "$1"
		elif [ -d "$entry" ]; then
			merge_directory "$entry" "$1"
		elif [ -e "$entry" ]; then
			[ -f "$entry" ] || fail "$entry is not a regular file" || return
			cmp -s "$entry" "$1" || { mode=$(stat -Lc %a "$entry") && install_file "$1" "$entry"; }
		fi || return
	done
}

# directory path= [mode=] [owner=] [group=] [recurse=1] [no_follow=1]
directory() {
	local path= mode= owner= group= "$@"
	follow_link
	if [ -d "$path" ]; then
		set_attributes "$path" || return
	else
		[ "$path" ] || fail 'the path is empty' || return
		[ ! -e "$path" ] || fail "$path already exists as a file" || return
		! changing || make_directory "$path"
	fi
}

# make_directory PATH
# Only $path is looked at again after a killed run, so any other directory has
# its attributes before it has its name.
make_directory() {
	local staged=
	[ -d "$1/" ] || make_directory "${1%/*}" || return
	[ ! -d "$1/" ] || return 0
	if [ "$1" != "${path%/}" ] && [ "$mode$owner$group" ]; then
		stage "$1" && try mkdir "$staged" && set_attributes "$staged" && commit_staged "$1"
	else
		try mkdir "$1" && set_attributes "$1"
	fi && return
	discard_staged
	return 1
}

# make_parents PATH MODE
make_parents() {
	local mode="$2"
	[ -d "${1%/*}/" ] || ! changing || make_directory "${1%/*}"
}

# has_digest PATH ALGORITHM HEX
has_digest() {
	r=$("${2}sum" <"$1") && r=${r%% *} && [ "$r" = "$3" ]
}

inherit_work() {
	local path
	set +f
	set -f -- "$state"/changes/* "$state"/debts/* "$state/held" "$state"/held-*
	for path; do
		[ -e "$path" ] || continue
		case $path in
		"$state"/changes/*) adopt_change ;;
		"$state"/debts/*) adopt_debt "${path##*/}" ;;
		*) adopt_staged_run ;;
		esac
	done
}

# Brings the journal up to this revision, and tells of the other playbooks' work.
update_journal() {
	local path
	set +f
	set -f -- "$journal"/changes/* "$journal"/debts/* "$state"/journal/*
	for path; do
		[ -e "$path" ] || continue
		case $path in
		"$journal"/changes/*) update_change ;;
		"$journal"/debts/*) drop_unknown_debt "${path##*/}" ;;
		"$journal") ;;
		*) echo "warning: the playbook ${path##*/} has unfinished work here: see --status" >&2 ;;
		esac
	done
}

leave_unclaimed() {
	printf 'warning: %s is owed by an earlier run, but not known to this playbook: delete it if no other knows it\n' "$path" >&2
}

# Takes over the change at $path from a boot script.
adopt_change() {
	local name="${path##*/}"
	if dependents_of "${name%=*}"; then
		open_journal changes
		add_change "$path" "${name%=*}${name#*=??????}"
	else
		leave_unclaimed
	fi
}

# adopt_debt DEBT
# Format 1 has a handler's saved values in values/DEBT. They become a change with the debt for its key.
adopt_debt() {
	local change="$journal/changes/$1=100000"
	case $1 in daemon-reload | unit=*) return 0 ;; esac
	has_word "$handlers" "$1" || { leave_unclaimed && return; }
	if [ -d "$state/values/$1" ]; then
		open_journal changes
		{ rm -rf "$change" && mkdir -m 700 "$change" && mv "$state/values/$1" "$change/before"; } || unwritable
	fi
	open_journal debts
	mv -f "$path" "$journal/debts/" || unwritable
}

# Format 1 has a staged run at $path, with N.VARIABLE for what its Nth task set. Its
# place means nothing to this script, but each of its changes is owed to what depends on it.
adopt_staged_run() {
	local values="$work/staged" count=0 file known= unknown=
	{ rm -rf "$values" && mkdir -m 700 "$values"; } || unwritable
	while count=$((count + 1)) && [ -e "$path/$count" ]; do
		set +f
		set -f -- "$path/$count".v*
		for file; do
			[ -e "$file" ] || continue
			if todays_name "${file##*.}" || { r=${file##*.} && has_word "$variables" "$r"; }; then
				cp "$file" "$values/$r" || unwritable
				case $r in vb_*changed*) known=1 ;; esac
			else
				case ${file##*.} in vb_*changed*) unknown=1 ;; esac
			fi
		done
	done
	if [ "$unknown" ] && [ -z "$known" ]; then
		leave_unclaimed
		return
	fi
	set +f
	set -f -- "$values"/*
	for file; do
		[ -s "$file" ] || continue
		dependents_of "${file##*/}" || continue
		open_journal changes
		{ mkdir -m 700 "$work/change" && cp -R "$values" "$work/change/before"; } || unwritable
		add_change "$work/change" "${file##*/}"
	done
	if [ ! -e "$path/complete" ] && [ "${path##*/}" = held ]; then
		echo 'warning: another release of rolec staged a run: this one starts from the top, and does what that one owed' >&2
		resuming=
	fi
	discard "$path"
}

# Gives the change at $path this revision's names, or drops it if its task is gone.
update_change() {
	local name="${path##*/}" key
	key=${name%=*}
	if has_word "$handlers" "$key"; then
		rename_values "$path/before"
	elif [ "$partial" ]; then
		return 0
	elif dependents_of "$key"; then
		list_awaited "$key" >"$path/awaited" || unwritable
	elif find_renamed "$key"; then
		key=$r
		rename_values "$path/result"
		{ list_awaited "$key" >"$path/awaited" && mv -T "$path" "$journal/changes/$key=${name#*=}"; } || unwritable
	else
		find_waiting "$path"
		[ -z "$r" ] || printf 'warning: dropping the run owed to%s, which no longer depends on the change that called for it\n' "$r" >&2
		discard "$path"
	fi
}

# find_renamed FLAG
# Sets $r to the flag of a task that was renamed: the only one with that register, and with a dependent in common.
find_renamed() {
	local IFS=, awaited= flag name
	! todays_name "${1%__x*}__2" && todays_name "${1%__x*}" || return 1
	flag=$r
	dependents_of "$flag" || return 1
	[ ! -f "$path/awaited" ] || read -r awaited <"$path/awaited"
	set -- "${r#*,}"
	r=$flag
	[ "$awaited$1" ] || return 0
	for name in $awaited; do
		case ,$1, in *",$name,"*) return 0 ;; esac
	done
	return 1
}

# rename_values FOLDER
# A saved variable's name ends in a digest of its task's. The script's function
# "todays_name" answers with the whole, given the name that format 1 has.
rename_values() {
	local file name
	set +f
	set -f -- "$1"/v*
	for file; do
		name=${file##*/}
		if [ -e "$file" ] && ! has_word "$variables" "$name" && todays_name "${name%__x*}"; then
			mv -f "$file" "${file%/*}/$r" || unwritable
		fi
	done
}

# drop_unknown_debt DEBT
drop_unknown_debt() {
	! has_word "$handlers" "$1" && [ -z "$partial" ] || return 0
	printf 'warning: dropping the run owed to the handler %s, which no longer exists\n' "$1" >&2
	clear_debt "$1"
}

# open_journal FOLDER
open_journal() {
	[ ! -d "$journal/$1" ] || return 0
	create_state
	journal_opened=1
	set_format 2
	(umask 077 && mkdir -p "$journal/$1" && sync "$journal" "${journal%/*}" "$state") || unwritable
}

# Removes the journals that are empty.
close_journal() {
	local format
	read -r format <"$state/version"
	[ "$format" = 2 ] || return 0
	set +f
	rmdir "$state"/journal/*/* "$state"/journal/* "$state/journal" "$state/changes" "$state/places" 2>/dev/null
	set -f
	[ -e "$state/journal" ] || [ -e "$state/changes" ] || [ -e "$state/places" ] || set_format 1
}

# The file is not truncated, so it is never empty.
set_format() {
	{ echo "$1" 1<>"$state/version" && sync "$state/version"; } || unwritable
}

unwritable() {
	die "cannot write to $state"
}

# write_values FOLDER VARIABLE...
# Puts each in a file of its name.
write_values() {
	[ $# -gt 1 ] || return 0
	(
		umask 077
		folder=$1
		shift
		mkdir -p "$folder" || exit
		for variable; do
			eval "printf %s \"\$$variable\"" >"$folder/$variable" || exit
		done
	) || unwritable
}

# save_values FOLDER VARIABLE...
# Is write_values for a folder that is in use. A file is whole, and on the disk, before it has its name.
save_values() {
	[ $# -gt 1 ] || return 0
	local folder="$1"
	shift
	write_values "$folder/.new" "$@"
	(cd "$folder/.new" && sync "$@" && mv -f "$@" ..) || unwritable
}

# load_values FOLDER 'VARIABLE...'
# Sets those of the variables that the folder has.
load_values() {
	local value_file wanted=" $2 "
	set +f
	set -f -- "$1"/*
	for value_file; do
		case $wanted in *" ${value_file##*/} "*) ;; *) continue ;; esac
		# The builtin reads all of a text that has no line end.
		if IFS= read -r r <"$value_file"; then
			r=$(cat "$value_file" && echo .) || die "cannot read $value_file"
			r=${r%.}
		fi
		store "${value_file##*/}" "$r"
	done
}

# discard FOLDER...
# Deletes each at one stroke: a kill leaves all of it, or nothing.
discard() {
	scratch
	{ mkdir "$r" && mv "$@" "$r" && rm -rf "$r"; } || unwritable
}

# policy_label PATH
# Sets $r to the label that the policy has for a path, and fails if there is none.
# Unlike restorecon, and like Ansible, it does not ask what kind of file that is.
policy_label() {
	selinuxenabled && r=$(selabel_lookup -b file -k "$1") && r=${r##* }
} 2>/dev/null

# copy_label FROM TO
# Follows no link. It does not fail, as a file system may have no labels.
copy_label() {
	! selinuxenabled 2>/dev/null || try chcon -h "$(stat -c %C "$1")" "$2" || true
}

# label_staged PATH SOURCE
# Gives $staged the label that Ansible would for a task that names none. So far it
# has that of the file that it replaces, or else what its folder gives it.
label_staged() {
	case $copying in
	into_new_folder) copy_label "$2" "$staged" ;;
	into_old_folder) ;;
	*) if { [ "$copying" ] || [ ! -e "$1" ]; } && policy_label "$1"; then try chcon "$r" "$staged"; fi ;;
	esac
}

# Takes the lock that descriptor 9 is open on, and waits for what an earlier run has left.
take_lock() {
	read -r this_boot </proc/sys/kernel/random/boot_id
	if ! flock -n 9; then
		# The subshells of a script that is gone may still hold it. A boot just tries again.
		read -r r <"$state/programs" && ! is_running "$r" && await_leftovers && flock -n 9 || return
	fi
	await_leftovers
	true >"$state/programs"
	note_process || :
} 2>/dev/null

await_leftovers() {
	local leftover task_name
	while read -r leftover task_name; do
		is_running "$leftover" || continue
		printf 'waiting for process %s, which a killed run has left: %s\n' "${leftover%%/*}" "$task_name"
		while is_running "$leftover"; do sleep 0.1; done
	done <"$state/programs"
}

# Has the next run wait for this process, and for the program that replaces it.
note_process() {
	[ -z "$dry_run" ] || return 0
	identify_process self && printf '%s\n' "$r $task_name" >>"$state/programs"
} 2>/dev/null

# identify_process PID|self
# Answers PID/START/BOOT, which no other process ever has. Is false for one that has ended.
identify_process() {
	local IFS=' '
	read -r r <"/proc/$1/stat" || return
	set -- "${r%% *}" "${r#*) }"
	# The name, in brackets, may itself have brackets. To look from the end is slow.
	case $2 in *')'*) set -- "$1" "${r##*)}" ;; esac
	# shellcheck disable=SC2086
	set -- "$1" $2
	r=$1/${21}/$this_boot
	[ "$2" != Z ]
} 2>/dev/null

# is_running IDENTITY
is_running() {
	identify_process "${1%%/*}" && [ "$r" = "$1" ]
}

# Checks and locks the node, runs the plays, and prints the totals.
main() {
	set -f
	check= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
	made=' ' answers= passed= in_view=
	seeking=
	locked= journal_opened=
	outer_locale=${LC_ALL-}
	export LC_ALL=C HOME="${HOME:-/root}"
	case $state in /*) ;; *) state=$PWD/$state ;; esac
	find_script
	case :$PATH: in *:/usr/sbin:*) ;; *) PATH=$PATH:/usr/sbin:/sbin ;; esac
	pruned_debts=' '
	noted_secrets=
	read_flags "$@"
	journal=$state/journal/$journal_name
	place=$journal/places/${only_play:-all}
	check_node
	check_transition
	go_home
	if [ "$dry_run" ]; then
		work=$(mktemp -d) || exit
	else
		retire_boot_unit
		lock_state
		inherit_work
		choose_place
		forget_reboot
		update_journal
		echo 'running, or interrupted' >"$state/last-run"
		locked=1
	fi
	trap 'die interrupted' HUP INT TERM
	trap 'rm -rf "$work"' EXIT
	# The shell keeps its own copy of the lock's descriptor, which no program inherits.
	{ prune_files && plays && restart_pruned_units; } 9>&- </dev/null || [ "$count_failed" != 0 ] || die "$message"
	[ -z "$seeking" ] || die 'the plays no longer lead to the place where the run stopped: run it from the top'
	note_staged_whole
	[ "$count_changed" = 0 ] || [ "$dry_run" ] || compact_file_records
	finish
}

# Sets $script_path, which is empty for a script on standard input. $0 is then the shell.
find_script() {
	case $0 in /*) script_path=$0 ;; *) script_path=$PWD/$0 ;; esac
	r=
	[ ! -f "$script_path" ] || { read -r r && read -r r; } <"$script_path"
	case $r in '# Configures '*) ;; *) script_path= ;; esac
}

# finish [STATUS]
# Prints the totals, and exits.
finish() {
	announce_owed
	[ -z "$event_mark" ] || report_certificates
	[ -z "$locked" ] || settle_claims
	[ -z "$locked$journal_opened" ] || close_journal
	echo "ok=$count_ok changed=$count_changed failed=$count_failed"
	[ -z "$locked" ] || echo "ok=$count_ok changed=$count_changed failed=$count_failed" >"$state/last-run"
	[ "$count_failed" = 0 ] || exit 1
	exit 0
}

# Ends the run for a reason that no task can be blamed for.
die() {
	printf 'error: %s\n' "$1" >&2
	count_failed=$((count_failed + 1))
	finish
}

# play NUMBER
play() {
	[ "${only_play:-$1}" = "$1" ] || return 0
	look_up "$1" "$play_names" && play_name=$r
	"play_$1" ||
		return
	[ -z "$seeking" ] || return 0
	forget_notifications
	release_changes "$1"
	# With no systemd running, as in an image being built, there is nothing to reload.
	reload_systemd || [ ! -d /run/systemd/system ] || die "$message"
}

# read_flags ARGUMENT...
read_flags() {
	local usage='usage: apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]' wants_status= problem=
	dry_run= diffing= only_play= pruning= staging= resuming= attended= forced= event_mark=
	while [ $# -gt 0 ] && [ -z "$problem" ]; do
		case $1 in
		--check) dry_run=1 check=1 ;;
		--diff) diffing=1 ;;
		--prune) pruning=${pruning:-1} ;;
		--prune-orphans) pruning=orphans ;;
		--stage) staging=1 ;;
		--resume) resuming=1 ;;
		--attended) attended=1 ;;
		--force) forced=1 ;;
		--mark=?*) event_mark=${1#--mark=} ;;
		--status) wants_status=1 ;;
		--play | --play=*)
			if [ "$1" = --play ] && [ $# -gt 1 ]; then shift; fi
			only_play=${1#--play=}
			case $only_play in '' | 0* | *[!0-9]*) problem='--play takes the number of a play, from 1' ;; esac
			;;
		-h | --help)
			echo "$usage"
			[ -z "$script_path" ] || sed -n '/^$/q; s/^# \(  --\)/\1/p' "$script_path"
			exit 0
			;;
		*) problem="unknown argument: $1" ;;
		esac
		shift
	done
	case $dry_run$staging$resuming in 11*) problem=${problem:-'give only one of --check, --stage and --resume'} ;; esac
	if [ "$problem" ]; then
		printf '%s\n' "$problem" "$usage" >&2
		exit 2
	fi
	[ -z "$wants_status" ] || show_status
}

# Refuses a node that the script was not compiled for, or cannot run on.
check_node() {
	[ "$(uname -sm)" = "Linux $machine" ] || die "compiled for Linux $machine, not $(uname -sm): see rolec_arch"
	[ "$(id -u)" = 0 ] || die "a task has become: run this as root"
	local program missing=
	[ "$dry_run" ] || programs="$programs flock"
	[ -z "$diffing" ] || programs="$programs diff"
	for program in $programs; do
		has_program "$program" || missing="$missing $program"
	done
	[ -z "$missing" ] || die "install these programs first:$missing"
	check_state_version
}

# has_program NAME[|NAME...]
has_program() {
	local IFS='|:' name folder
	for name in $1; do
		for folder in $PATH; do
			[ ! -x "$folder/$name" ] || return 0
		done
	done
	return 1
}

# launch PROGRAM ARG...
# Replaces this subshell by a program, under the call's user and environment.
# Unless $exact_path is set, a task's PATH cannot hide the runtime's own tools.
launch() {
	note_process
	exec "$@"
}

# try PROGRAM ARG...
try() {
	message=$(launch "$@" 2>&1) || fail "${message:-$1 failed}"
}

# Tasks start in the home directory, as under Ansible.
go_home() {
	cd 2>/dev/null || cd / || exit
}

# Sets $r to a new path in $work.
scratch() {
	count_scratch=$((count_scratch + 1))
	r=$work/$count_scratch
}

# Prints the caller's content= or encoded= option.
print_content() {
	printf %s "$content"
}

# read_text PATH
# The shell would silently drop a NUL, so it is turned into something to look for.
read_text() {
	r=$(tr '\000' '\377' <"$1" && echo .) || fail "cannot read $1" || return
	r=${r%.}
	case $r in *"$NOT_TEXT"*) raise 'a run-time value must be text, and this one has binary data' ;; esac
}

# claim_file PATH
# Notes which playbook and play write a file, for a later --prune.
claim_file() {
	[ "$playbook" ] && [ -z "$dry_run" ] || return 0
	case $1 in *"$NL"*) return 0 ;; esac
	[ -e "$state/claims" ] || (umask 077 && true >"$state/claims") || fail "cannot write to $state" || return
	printf '%s\n' "$playbook|$play_name|$notify|$1" >>"$state/claims" || fail "cannot write to $state"
}

# Moves the claims to $state/owners, if it lacks them. To look for each there at once would take quadratic time.
settle_claims() {
	[ -s "$state/claims" ] || return 0
	# shellcheck disable=SC2094
	(umask 077 && exec awk '!seen[$0]++ && FILENAME != ARGV[1]' "$state/owners" "$state/claims" >>"$state/owners") && true >"$state/claims"
}

# look_up KEY 'KEY=VALUE...'
look_up() {
	case " $2" in *" $1="*) ;; *) return 1 ;; esac
	r=" $2"
	r=${r#*" $1="}
	r=${r%% *}
}

# Under --prune, runs a task for each file that rolec wrote and no play uses.
prune_files() {
	[ "$pruning" ] && [ -s "$state/files" ] || return 0
	if [ "$unprunable" ]; then
		printf 'warning: nothing is pruned, as %s\n' "$unprunable" >&2
		return 0
	fi
	local record origin digest path debts seeking= records="$work/records"
	[ "$dry_run" ] || settle_claims || die "cannot write to $state"
	{ list_file_records >"$records.all" && drop_named_records "$records.all" >"$records"; } || die "cannot read $state/files"
	while IFS= read -r record <&7; do
		origin=${record%% *} record=${record#* }
		digest=${record%% *} path=${record#* }
		is_there "$path" || continue
		is_in_use "$path" || ! is_in_reach || task "prune : $path" "$state/files" prune_file 7<&- || return
	done 7<"$records"
}

# drop_named_records FILE
# Prints the records but for those whose path is itself in $in_use, as most are.
drop_named_records() {
	printf '%s\n' "$in_use" | awk '
		FILENAME != ARGV[2] { if (!index($0, "\\")) named[$0] = 1; next }
		!(substr($0, length($1 $2) + 3) in named)
	' - "$1"
}

# is_in_use PATH
# $in_use has a pattern for each file or folder that any play may write or read.
is_in_use() {
	local IFS="$NL" pattern folder
	for pattern in $in_use; do
		# shellcheck disable=SC2254
		case $1 in $pattern | ${pattern%/}/*) return 0 ;; esac
	done
	# A link may give it, or a folder above it, another name.
	for pattern in $in_use; do
		folder=$1
		while [ "$folder" ]; do
			# shellcheck disable=SC3013
			[ ! "$folder" -ef "$pattern" ] || return 0
			folder=${folder%/*}
		done
	done
	return 1
}

# Reports whether $path is this run's business. Sets $debts to what its tasks
# notified, and $origin to why it must stay, if its claims say so.
is_in_reach() {
	local claim name rest mine= reached= others=
	debts=
	cat "$state/owners" "$state/claims" 2>/dev/null | grep -aF -e "|$path" >"$work/claims" || [ $? = 1 ] || die "cannot write to $work"
	while IFS= read -r claim; do
		[ "${claim#*|*|*|}" = "$path" ] || continue
		rest=${claim#*|}
		name=${rest%%|*} rest=${rest#*|}
		if [ "${claim%%|*}" != "$playbook" ]; then
			others=1
			continue
		fi
		mine=1 debts="$debts ${rest%%|*}"
		case "$play_names " in
		*"=$name "*) [ -z "$only_play" ] || { look_up "$only_play" "$play_names" && [ "$r" = "$name" ]; } ;;
		*) [ -z "$only_play" ] || [ "$pruning" = orphans ] ;;
		esac && reached=1
	done <"$work/claims"
	case $mine:$others in
	:) origin=unclaimed && { [ -z "$only_play" ] || [ "$pruning" = orphans ]; } ;;
	1:1) origin=shared && [ "$reached" ] ;;
	*) [ "$reached" ] ;;
	esac
}

# Removes $path, or says why it stays.
prune_file() {
	case $origin in
	created) { [ -f "$path" ] && [ ! -L "$path" ] && has_digest "$path" sha256 "$digest"; } || say 'kept: it was modified after rolec wrote it' ;;
	replaced) say 'kept: it was there before rolec' ;;
	preloaded) say 'kept: a boot format wrote it, maybe over another' ;;
	unclaimed) say 'kept: it is not known which playbook wrote it' ;;
	shared) say 'kept: another playbook writes it too' && drop_lines "$state/owners" "$playbook|" '|' 3 ;;
	*) say 'kept: its origin is unknown' ;;
	esac
	[ "$task_notes" ] || call remove_pruned
}

# Removes $path, and owes the restarts that follow from that.
remove_pruned() {
	local IFS=' ' debt unit= stops=
	find_pruned_unit
	[ -z "$stops" ] || task_live=1
	is_live "$path" && task_live=1
	if [ "$unit" ]; then
		debts="$debts daemon-reload"
		if [ "$stops" ]; then
			debts=daemon-reload
		elif look_up "$unit" "$restarters" && [ "${r%%,*}" -ge "${only_play:-0}" ]; then
			# The handler of an earlier play would not run before the next rollout.
			debts="$debts $(printf %s "${r#*,}" | tr , ' ')"
		else
			debts="$debts unit=$unit"
		fi
	fi
	# They are paid as inherited debts are: once the plays have restored all other files.
	for debt in $debts; do
		case " daemon-reload unit=$unit $handlers " in *" $debt "*) notify="$notify $debt" ;; esac
	done
	pruned_debts="$pruned_debts$notify "
	changing && incur_debts
	notify= task_debts=
	[ -z "$check" ] || return 0
	[ -z "$stops" ] || retire_unit || return
	try rm -f "$path" && drop_lines "$state/files" '' ' ' 2 && drop_lines "$state/owners" '' '|' 3
}

# is_live PATH
is_live() {
	local IFS="$NL" folder
	for folder in $live_paths; do
		case $1 in "$folder" | "$folder"/*) return 0 ;; esac
	done
	return 1
}

# Sets $unit if $path is a unit's file or drop-in, and $stops if no other file defines that unit.
find_pruned_unit() {
	local folder
	for folder in $unit_folders; do
		case ${path#"$folder"/} in
		/* | */*/*) ;;
		?*.?*.d/*.conf) unit=${path%.d/*} ;;
		*/*) ;;
		*.service | *.socket | *.timer | *.path | *.mount | *.automount | *.swap) unit=$path stops=1 ;;
		esac
	done
	unit=${unit##*/}
	[ -z "$stops" ] || for folder in $unit_folders; do
		# shellcheck disable=SC3013
		[ "$folder/$unit" -ef "$path" ] || { [ ! -e "$folder/$unit" ] && ! is_in_use "$folder/$unit"; } || stops=
	done
}

# instances_of UNIT
instances_of() {
	case $1 in *@.*) r=${1%%@.*}@\*.${1##*@.} ;; *) r=$1 ;; esac
}

# Stops and disables $unit.
retire_unit() {
	instances_of "$unit"
	[ ! -d /run/systemd/system ] || try systemctl stop -- "$r" || return
	try systemctl disable -- "$unit"
}

# drop_lines FILE PREFIX SEPARATOR FIELDS
# Drops the lines that start with the prefix, and have $path after so many fields.
drop_lines() {
	[ -z "$dry_run" ] || return 0
	{ (umask 077 && PREFIX=$2 DROPPED=$path awk -v separator="$3" -v fields="$4" '
		{ rest = $0; for (i = 0; i < fields; i++) rest = substr(rest, index(rest, separator) + 1) }
		rest != ENVIRON["DROPPED"] || substr($0, 1, length(ENVIRON["PREFIX"])) != ENVIRON["PREFIX"]
	' "$1" >"$work/kept") && mv "$work/kept" "$1"; } || fail "cannot write to $state"
}

# Restarts the units that have lost a drop-in, and that no handler restarts.
restart_pruned_units() {
	local IFS=' ' debt resumed seen=' '
	has_arrived pruned || return 0
	set +f
	set -- "$state"/debts/unit=*
	set -f
	# shellcheck disable=SC2086
	for debt in "$@" $pruned_debts; do
		debt=${debt##*/}
		case $debt$seen in *" $debt "*) continue ;; unit=*) is_inherited "$debt" || continue ;; *) continue ;; esac
		seen="$seen$debt "
		announce handler "$debt"
		task "prune : Restart ${debt#unit=}" "$state/debts" task_live=1 task_step=pruned call restart_running "${debt#unit=}" || return
		clear_debt "$debt"
	done
}

# restart_running UNIT
restart_running() {
	instances_of "$1"
	set -- "$r"
	systemctl is-active -- "$1" 2>/dev/null | grep -Eq '^(activ|reload)' || return 0
	! changing || { reload_systemd && try systemctl try-restart -- "$1"; }
}

remove_resume_unit() {
	systemctl disable "$resume_unit" >/dev/null 2>&1
	rm -f "$resume_unit_file" "$resume_session"
}

# Clears away what was for a reboot whose place has since been dropped.
forget_reboot() {
	[ -L "$state/reboot" ] && [ ! -e "$state/reboot" ] || return 0
	! grep -qsF "\"$state/reboot\"" "$resume_unit_file" || remove_resume_unit
	rm -f "$state/reboot"
}

# Gives what every awk program starts with.
awk_prelude() {
	r=$regex_text_awk$arguments_awk
}

# install_file PATH SOURCE [record]
# Gives a path the content of a file, if it differs, and the attributes. The
# path is absolute, and a link there is replaced: follow_link comes first.
# "record" notes it as a file that rolec manages as a whole.
install_file() {
	local staged= origin=created
	note_secret "$1" || return
	# A file that takes the place of a link is not one that rolec has brought.
	[ ! -L "$1" ] || set -- "$1" "$2"
	[ -z "$3" ] || claim_file "$1" || return
	if [ -f "$1" ] && [ ! -L "$1" ]; then
		origin=replaced
		[ "$1" != "$2" ] || { set_attributes "$1"; return; }
		if cmp -s "$1" "$2"; then
			set_attributes "$1"
			return
		fi
	fi
	show_diff "$1" "$1" "$2"
	changing || return 0
	[ -d "${1%/*}/" ] || fail "Destination directory ${1%/*} does not exist" || return
	replace_file "$1" "$2" || {
		discard_staged
		return 1
	}
	[ -z "$3" ] || record_file "$1" "$origin"
}

# replace_file PATH SOURCE
replace_file() {
	stage "$1" || return
	# shellcheck disable=SC2016
	try sh -c 'cat >"$0" && sync "$0"' "$staged" <"$2" || return
	if [ "$origin" = replaced ]; then
		# ACLs, extended attributes and the SELinux label, where cp is GNU's.
		try cp -a --attributes-only --no-preserve=timestamps "$1" "$staged"
		# Only root can give a file away, and Ansible goes on without.
		try chown "$(stat -c %u:%g "$1")" "$staged"
		try chmod "$(stat -c %a "$1")" "$staged"
	else
		try chmod '=rw' "$staged"
	fi || return
	label_staged "$1" "$2"
	set_attributes "$staged" || return
	commit_staged "$1"
}

# stage PATH
# Sets $staged to the path's name in a hidden, private folder beside it, where a
# file can pass through other modes and owners. The folder is noted first, so that
# the next run deletes what a killed one has left there.
stage() {
	staged=${1%/*}/.rolec-$$
	[ -z "$dry_run" ] || create_state
	printf %s "$staged" >"$state/staged" || fail "cannot write to $state" || return
	# shellcheck disable=SC2016
	try sh -c 'umask 077 && mkdir "$0" && chmod go-rwx "$0"' "$staged" || return
	# The kernel labels what is new by its name and its folder's label.
	copy_label "${1%/*}/" "$staged"
	staged=$staged/${1##*/}
}

# commit_staged PATH
commit_staged() {
	try mv -fT "$staged" "$1" && discard_staged
}

# Deletes what this run, or a killed one, has left beside a path.
discard_staged() {
	[ -s "$state/staged" ] || return 0
	r=$(cat "$state/staged")
	# A note that a full disk has cut short names something else.
	case ${r##*/} in .rolec-*) (launch rm -rf "$r") ;; esac
	true >"$state/staged"
}

# stop_here REASON [TITLE]
# Saves the place of the present task or handler. Once it is reached again, $resumed is the reason.
stop_here() {
	local IFS=' ' variable stop_reason="$1" stop_title="${2-}" stop_step="$task_step" stop_failures="$failed_parts" stop_view="$in_view"
	identify_run "$1"
	local stop_identity="$r"
	open_journal places
	scratch
	set -- "$r"
	# shellcheck disable=SC2086
	save_values "$1" $STOP $PROGRESS $variables
	[ ! -e "$place" ] || discard "$place"
	{ mv "$1" "$place" && sync "$place" "$journal/places"; } || unwritable
}

# Loads the place, if there is one.
go_on() {
	[ -d "$place" ] || return 0
	load_values "$place" "$STOP $PROGRESS $variables"
	seeking=${stop_step:+1}
	# A run that fails from here on starts from the top. A reboot's task drops its place when it ends.
	[ "$stop_reason" = reboot ] || discard "$place"
}

# has_arrived STEP
# Is false for the steps that a resumed run skips.
has_arrived() {
	[ "$seeking" ] || return 0
	[ "$1" = "$stop_step" ] || return 1
	seeking= resumed=$stop_reason
}

# identify_run REASON
# A run can go on only from the same script, and a staged one only before any reboot.
identify_run() {
	[ "$script_path" ] || die 'to stop and go on later, this script must be a file'
	r=$(sha256sum <"$script_path")
	[ "$1" != stage ] || r="$r $(cat /proc/sys/kernel/random/boot_id 2>/dev/null)"
}

# is_own_place FOLDER
is_own_place() {
	local stop_reason= stop_identity=
	[ -d "$1" ] || return 1
	load_values "$1" 'stop_reason stop_identity'
	identify_run "$stop_reason"
	[ "$r" = "$stop_identity" ]
}

# Acts on --stage and --resume, and drops the places that this run makes useless.
choose_place() {
	local asked_pruning="$pruning" asked_diffing="$diffing"
	[ -z "$staging$resuming" ] || identify_run stage
	if [ -z "$resuming" ]; then
		drop_places
	elif is_own_place "$place"; then
		go_on
		pruning=${asked_pruning:-$pruning} diffing=${asked_diffing:-$diffing}
	elif was_staged_whole; then
		finish
	else
		die 'this script has staged nothing here, for these plays and since the last boot, and awaits no reboot: run it without --resume'
	fi
}

# Staging keeps its own place, and those of later plays: a rollout that is run again stages the earlier plays first.
drop_places() {
	local other stop_title
	[ ! -e "$state/staged-whole" ] || rm -f "$state/staged-whole"
	set +f
	set -f -- "$journal"/places/*
	for other; do
		[ -d "$other" ] || continue
		if [ "$staging" ] && is_own_place "$other"; then
			case $only_play:${other##*/} in
			:all) continue ;;
			[0-9]*:[0-9]*) [ "${other##*/}" -lt "$only_play" ] || continue ;;
			esac
		fi
		echo 'warning: a run that was waiting for --resume is dropped: this one starts from the top, and does what that one owed' >&2
		discard "$other"
	done
	[ -d "$place" ] || return 0
	[ -z "$pruning" ] || save_values "$place" pruning
	load_values "$place" stop_title
	end_staging "$stop_title"
}

# hold TITLE
# Ends a staged run before something that restarts.
hold() {
	[ "$staging" ] || return 0
	[ "$count_failed" = 0 ] || finish
	stop_here stage "$1"
	end_staging "$1"
}

# end_staging TITLE
end_staging() {
	echo "$STAGED" >"$state/last-run" || unwritable
	announce held
	printf 'staged up to %s: go on with --resume\n' "$1"
	locked=
	finish
}

# Notes that --stage has met no restart, so that --resume has nothing to do.
note_staged_whole() {
	[ "$staging" ] && [ "$count_failed" = 0 ] || return 0
	identify_run stage
	echo "$r $only_play" >"$state/staged-whole" || unwritable
}

was_staged_whole() {
	identify_run stage
	[ "$(cat "$state/staged-whole" 2>/dev/null)" = "$r $only_play" ]
}

# run [chdir=] [stdin=] [creates=] [removes=] [observes=1] [keep_line_ends=1]
#     [ignores_env=1] [foreseen=1] [job=1] [script=1 content=]
#     [rc=VARIABLE] [stdout=VARIABLE] [stderr=VARIABLE] [summary=VARIABLE] [times=VARIABLE] -- PROGRAM ARG...
# Output ends up in files, since a daemon that the program starts may never close it.
run() {
	local chdir= stdin= creates= removes= observes= foreseen= keep_line_ends= rc= stdout= stderr= input=/dev/null output status
	local ignores_env= script= content= encoded=
	while [ "$1" != -- ]; do
		local "${1?}"
		shift
	done
	shift
	store "$rc" 0
	store "$stdout" ''
	if [ "$removes" ] && ! glob_matches "$removes" "$chdir"; then
		store "$stdout" "skipped, since $removes does not exist"
		skipped=$script
		return
	fi
	if [ "$check" ] && [ -z "$observes" ]; then
		if [ "$creates$removes$foreseen" ]; then changed=1; else skipped=1; fi
		return
	fi
	[ $# -gt 0 ] || fail 'no command given' || return
	[ "$observes" ] || changing
	if [ "$script" ]; then
		write_script || return
		set -- "$@" "$script"
	fi
	scratch
	output=$r
	local end_mark="rolec-$$-$count_scratch-end"
	if [ "$stdout$stderr" ]; then
		status=$(run_piped "$@") || raise "cannot keep the command's output in $work" || return
	else
		run_to_files "$@"
	fi
	[ -z "$script" ] || (launch rm -f "$script")
	case $status in 126 | 127) was_started "$1" || return ;; esac
	changed_anyway=$changed
	store "$rc" "$status"
	keep_output "$stdout" "$output" || return
	[ "$status" != 0 ] || return 0
	detail=$(echo "exit status $status" && cat "$output" "$output.err" | tail -n 20 | tr -d '\000')
	detail=$(printf %s "$detail" | sed "s/$end_mark//g")
	fail 'non-zero return code'
}

# run_to_files PROGRAM ARG...
run_to_files() {
	(launch_command "$@") <"$input" >"$output" 2>"$output.err"
	status=$?
}

# run_piped PROGRAM ARG...
# Prints the program's status, and is for a subshell. In a file, output would be
# lost whenever the program opened /dev/stdout or /dev/stderr anew.
run_piped() {
	local first second
	note_process
	mkfifo "$output.pipe" "$output.err.pipe" || return
	cat <"$output.pipe" >"$output" 2>/dev/null &
	first=$!
	cat <"$output.err.pipe" >"$output.err" 2>/dev/null &
	second=$!
	exec 3>"$output.pipe" 4>"$output.err.pipe"
	(launch_command "$@") <"$input" >&3 2>&4 3>&- 4>&-
	echo $?
	printf %s "$end_mark" >&3
	printf %s "$end_mark" >&4
	exec 3>&- 4>&-
	await_output "$first" "$output" && await_output "$second" "$output.err"
}

# await_output PID FILE
# Waits until a reader has ended or, as a daemon may keep it going, has passed the mark.
await_output() {
	while kill -0 "$1" 2>/dev/null; do
		! grep -qs "$end_mark" "$2" || return 0
		sleep 0.01
	done
	wait "$1"
}

# Launches a program with nothing of the runtime's in its environment.
launch_command() {
	unset LC_ALL
	[ -z "$outer_locale" ] || export LC_ALL="$outer_locale"
	# Some shells would take this for an option of exec.
	case $1 in -*) exit 127 ;; esac
	launch "$@"
}

# was_started PROGRAM
# Tells a program's own status 126 or 127 from the shell's. For one that could
# not start, Ansible reports no change, and the error number as the status.
was_started() {
	(
		# shellcheck disable=SC2016
		launch_command /bin/sh -fc 'IFS=: error=2
			case $0 in */*) set -- "$0" ;; *) for folder in $PATH; do set -- "$@" "$folder/$0"; done ;; esac
			for path; do
				[ -f "$path" ] && [ -x "$path" ] && exit
				[ ! -e "$path" ] || error=13
			done
			exit $error' "$1"
	) && return
	store "$rc" $?
	detail="$1 is missing, or is not a program"
	[ "$observes" ] && [ "$rc" ] || fail 'Error executing command.'
}

# Makes $script the path of a program with the given content. The user's home
# is tried first, since /tmp is often mounted noexec.
write_script() {
	print_content >"$work/content" || fail "cannot write to $work" || return
	# shellcheck disable=SC2016
	script=$(launch /bin/sh -c 'path=$(mktemp ~/.rolec.XXXXXX 2>/dev/null || mktemp) &&
		cat >"$path" && chmod u+x "$path" && printf %s "$path"' <"$work/content") || fail 'cannot write the script to a temporary file'
}

# keep_output VARIABLE FILE
keep_output() {
	[ "$1" ] || return 0
	read_text "$2" || return
	r=${r%"$end_mark"*}
	while [ -z "$keep_line_ends" ]; do
		case $r in
		*["$CR$NL"]) r=${r%?} ;;
		*) break ;;
		esac
	done
	store "$1" "$r"
}

# glob_matches PATTERN [FOLDER]
glob_matches() {
	local IFS= match folder=
	case $1 in /*) ;; *) folder=${2:+$2/} ;; esac
	set +f
	# shellcheck disable=SC2086
	set -f -- "$folder"$1
	for match; do
		if [ -e "$match" ] || [ -L "$match" ]; then return 0; fi
	done
	return 1
}

# Takes from the reason for a failure whatever could quote a secret.
conceal() {
	[ "$task_secret" ] || return 0
	case $message in
	'non-zero return code')
		;;
	*)
		# An expression that fails may quote a secret of the content.
		[ "$task_secret$settled" != content ] || return 0
		detail='the rest is hidden, as the task holds a secret'
		for r in 'Permission denied' 'No such file' 'No space left' 'Read-only file system' 'does not exist' 'not found' 'is absent' \
			'Assertion failed' 'Request failed' 'did not match' 'Error executing command' 'failed_when is true' failed; do
			case $message in *"$r"*) break ;; esac
		done
		message=$r
		;;
	esac
}

# note_secret PATH
# Lists a file whose content no diff may show, even once no task says so.
note_secret() {
	[ "$task_secret" ] || return 0
	[ -z "$dry_run" ] || return 0
	[ "$noted_secrets" ] || noted_secrets=$NL$(cat "$state/secret-files" 2>/dev/null)$NL
	case $noted_secrets in *"$NL$1$NL"*) return 0 ;; esac
	grep -Fqsx -e "$1" "$state/secret-files" || (umask 077 && printf '%s\n' "$1" >>"$state/secret-files") || fail "cannot write to $state"
}

# is_secret PATH...
is_secret() {
	local name
	[ -z "$task_secret" ] || return 0
	for name; do
		case $NL$secret_files$NL in *"$NL$name$NL"*) return 0 ;; esac
		! grep -Fqsx -e "$name" "$state/secret-files" || return 0
	done
	return 1
}

# Makes the state folder, for its owner alone.
create_state() {
	[ ! -d "$state/debts" ] || [ ! -s "$state/version" ] || return 0
	(umask 077 && mkdir -p "$state/debts" && { [ -s "$state/version" ] || echo 1 >"$state/version"; }) && return
	die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
}

# The kernel drops the lock when the run ends, however it ends.
lock_state() {
	create_state
	[ -w "$state" ] || die "cannot write to $state: run this as root, or set ROLEC_STATE_DIR"
	exec 9>>"$state/lock"
	take_lock || die "another run holds $state/lock"
	discard_staged
	work=$state/work
	[ ! -e "$work" ] && [ ! -L "$work" ] || rm -rf "$work"
	mkdir -m 700 "$work" || exit
}

# Refuses a state folder of another format.
check_state_version() {
	local version=
	[ ! -r "$state/version" ] || read -r version <"$state/version"
	case ${version:-1} in
	1 | 2) ;;
	*) die "$state has format $version, and this script knows only 1 and 2: compile it with a newer rolec" ;;
	esac
}

# Keeps the revision that the node booted with from overwriting this one. The
# script goes last, so that a run killed in between starts over.
retire_boot_unit() {
	[ -e "$state/boot.sh" ] || { [ -e "$state/booted" ] && [ -e "$boot_unit_file" ]; } || return 0
	if [ -e "$boot_unit_file" ]; then
		message=$(systemctl disable "$boot_unit" 2>&1 && rm -f "$boot_session" "$boot_unit_file" 2>&1) || die "cannot remove $boot_unit: $message"
	fi
	# Without its file, the unit no longer refuses to stop, and a stop ends all that it runs.
	# So one that has finished is spared while it has any daemons.
	if systemctl daemon-reload 2>/dev/null && { [ ! -e "$state/booted" ] || ! boot_has_daemons; }; then
		message=$(systemctl stop "$boot_unit" 2>&1) || ! systemctl --quiet is-active "$boot_unit" || die "cannot stop $boot_unit: $message"
		systemctl reset-failed "$boot_unit" 2>/dev/null
	fi
	rm -f "$state/secrets"
	rm -rf "$state/wanted" "$state/waiting" "$state/preload" "$state/places" "$state/boot.sh" || die "cannot delete $state/boot.sh"
}

# The second path is that of cgroup v1.
boot_has_daemons() {
	r=$(systemctl show --property=ControlGroup --value "$boot_unit")
	[ "$r" ] && grep -qs . "/sys/fs/cgroup$r/cgroup.procs" "/sys/fs/cgroup/systemd$r/cgroup.procs"
}

# record_file PATH created|replaced
# Notes its digest, so that --prune can tell whether it was modified since.
record_file() {
	case $1 in *"$NL"*) return 0 ;; esac
	r=$(sha256sum <"$1") && (umask 077 && printf '%s %s %s\n' "$2" "${r%% *}" "$1" >>"$state/files")
	return 0
}

# Leaves one line for each path in $state/files.
compact_file_records() {
	[ -s "$state/files" ] || return 0
	(umask 077 && list_file_records >"$work/files") && mv "$work/files" "$state/files"
}

# Prints a line for each path, with its first origin and its last digest.
list_file_records() {
	awk '
		{ path = substr($0, length($1 $2) + 3); digest[path] = $2 }
		!(path in origin) { order[++paths] = path; origin[path] = $1 }
		END { for (i = 1; i <= paths; i++) print origin[order[i]], digest[order[i]], order[i] }
	' "$state/files"
}

# Prints what is unfinished, and exits with 1 if anything is.
show_status() {
	local unfinished=0 folder
	if [ -d "$state" ] && [ ! -x "$state" ]; then
		printf 'error: cannot read %s: run this as root\n' "$state" >&2
		exit 1
	fi
	check_state_version
	printf 'state: %s\n' "$state"
	[ -e "$state/version" ] || echo 'nothing has been applied'
	if [ -e "$state/booted" ]; then
		echo 'boot: finished'
	elif [ -e "$state/boot.sh" ]; then
		echo "boot: not finished; see journalctl -u $boot_unit"
		unfinished=1
	fi
	if [ -s "$state/last-run" ]; then
		read -r r <"$state/last-run"
		printf 'last run: %s\n' "$r"
		has_suffix "$r" ' failed=0' || unfinished=1
	fi
	show_journal "$state"
	set +f
	set -f -- "$state"/journal/*
	for folder; do
		[ -d "$folder" ] || continue
		printf 'playbook: %s\n' "${folder##*/}"
		show_journal "$folder"
	done
	report_certificates
	exit "$unfinished"
}

# show_journal FOLDER
show_journal() {
	local name stop_title
	list_owed "$1"
	for name in $r; do
		printf 'owed: %s\n' "$name"
		unfinished=1
	done
	set +f
	set -f -- "$1"/places/*
	for name; do
		[ -d "$name" ] || continue
		load_values "$name" stop_title
		printf 'stopped at: %s\n' "$stop_title"
		unfinished=1
	done
}

# list_owed FOLDER
# Sets $r to the handlers and tasks that a journal owes.
list_owed() {
	local path name names=
	set +f
	set -f -- "$1"/debts/* "$1"/changes/*
	for path; do
		[ -e "$path" ] || continue
		if [ -d "$path" ]; then find_waiting "$path"; else r=${path##*/}; fi
		for name in $r; do
			has_word "$names" "$name" || names="$names $name"
		done
	done
	r=$names
}

# announce EVENT [TEXT]
# Under --mark, prints a line for the program that runs this script.
announce() {
	[ -z "$event_mark" ] || printf '%s %s %s\n' "$event_mark" "$1" "${2-}"
}

# The debts at the top of the state folder are this playbook's only if it knows them.
announce_owed() {
	[ "$event_mark" ] || return 0
	local IFS=' ' name
	list_owed "$state"
	for name in $r; do
		case $name in daemon-reload | unit=*) ;; *) has_word "$handlers" "$name" || continue ;; esac
		announce owed "$name"
	done
	list_owed "$journal"
	for name in $r; do
		announce owed "$name"
	done
}

# survey content=PATH|target=PATH|attributes=PATH...
# Notes the attributes of all these paths, the content of files and the target of
# links, with one program for each of the three.
survey() {
	local IFS="$US" entry paths= files= links= file_numbers= link_numbers= count=0 status size largest=65536
	end_survey
	for entry; do
		absolute_path "${entry#*=}"
		case $r in *"$US"*) continue ;; esac
		is_there "$r" || continue
		count=$((count + 1)) paths=$paths$r$US
		eval "survey_path_$count=\$r survey_kind_$count=\${entry%%=*} survey_text_$count="
	done
	# shellcheck disable=SC2086
	[ "$paths" ] && r=$(stat -c '%f %u %g %s' $paths 2>/dev/null) || return 0
	IFS=$NL
	# shellcheck disable=SC2086
	set -- $r
	[ $# = "$count" ] || return 0
	for status; do
		surveyed=$((surveyed + 1)) size=${status##* }
		eval "survey_status_$surveyed=\$status entry=\$survey_kind_$surveyed r=\$survey_path_$surveyed"
		# The file type comes first: 8 is a regular file, and a is a link. For a large file, cmp is faster.
		case $entry:$status in
		content:8*) [ "$size" -gt "$largest" ] || files=$files$r$US$work/separator$US file_numbers="$file_numbers $surveyed" ;;
		target:a*) links=$links$r$US link_numbers="$link_numbers $surveyed" ;;
		esac
	done
	[ -z "$files" ] || { printf %s "$US" >"$work/separator" && survey_texts "$file_numbers" "$US" "$files" head -qc "$largest"; }
	[ -z "$links" ] || survey_texts "$link_numbers" "$NL" "$links" readlink
	return 0
} 2>/dev/null

# survey_texts 'NUMBER...' SEPARATOR PATHS COMMAND...
# Notes what a program prints for each path. The sizes show if a text has held the
# separator or a NUL, which a shell drops. BusyBox's readlink fails for several links.
survey_texts() {
	local IFS="$US" numbers="$1" separator="$2" paths="$3" number status
	shift 3
	# shellcheck disable=SC2086
	r=$("$@" $paths) || return
	IFS=$separator
	# shellcheck disable=SC2086
	set -- $r
	IFS=' '
	for number in $numbers; do
		eval "status=\$survey_status_$number survey_text_$number==\$1"
		[ $# != 0 ] && [ "${status##* }" = "${#1}" ] || { end_survey && return; }
		shift
	done
}

# From here on, each task looks for itself.
end_survey() {
	surveyed=0 survey_at=1 survey_owners=' user:root=0 group:root=0 '
}

# recall_path PATH
# Sets $seen_mode (in hex, with the type), $seen_user, $seen_group and $seen_text
# (after a "=", if it was read). Tasks mostly ask in the survey's order.
recall_path() {
	local IFS=' ' left="$surveyed" seen
	while [ "$left" != 0 ]; do
		eval "seen=\$survey_path_$survey_at"
		if [ "$seen" = "$1" ]; then
			eval "seen_text=\$survey_text_$survey_at seen=\$survey_status_$survey_at"
			# shellcheck disable=SC2086
			set -- $seen
			seen_mode=$1 seen_user=$2 seen_group=$3
			return 0
		fi
		left=$((left - 1)) survey_at=$((survey_at % surveyed + 1))
	done
	return 1
}

# seen_holding PATH TEXT
# Tells whether the survey saw a file with that content, or a link with that target.
seen_holding() {
	recall_path "$1" && [ "$seen_text" = "=$2" ]
}

# seen_with_attributes PATH [BITS]
seen_with_attributes() {
	recall_path "$1" && { [ -z "$2" ] || [ "$((0x$seen_mode & 07777))" = "$((0$2))" ]; } &&
		is_owner "$1" user "$owner" "$seen_user" && is_owner "$1" group "$group" "$seen_group"
}

# is_owner PATH user|group NAME ID
# Two IDs can go by one name, so each name is tried once, on a path with that ID.
is_owner() {
	[ "$3" ] || return 0
	case $3 in *[=\ ]*) return 1 ;; esac
	case $survey_owners in *" $2:$3=$4 "*) return 0 ;; esac
	[ "$(find "$1" -prune "-$2" "$3" "-$2" "$4" 2>/dev/null)" ] && survey_owners="$survey_owners$2:$3=$4 "
}

# task NAME FILE:LINE [OPTION=VALUE...] COMMAND...
# Runs, reports and counts a task. At boot it has no FILE:LINE.
task() {
	local task_name="$1" task_place="$2"
	local task_item= task_result=skipped task_changed= task_errors= task_notes= task_debts= task_began= notify=
	local task_secret=
	local check="$check"
	local task_live=
	local task_step= resumed=
	shift
	shift
	while [ "${1#*=}" != "$1" ]; do
		local "${1?}"
		shift
	done
	has_arrived "$task_step" || return 0
	announce start "$task_name"
	"$@" ||
		! { settled=1 && conceal; } ||
		task_errors=$task_errors$task_place:\ $message$NL
	[ -z "$task_changed" ] || task_result=changed
	[ -z "$task_errors" ] || task_result=failed
	[ -z "$event_mark" ] || printf '%s task ' "$event_mark"
	printf '%-8s%s\n%s' "$task_result" "$task_name" "$task_notes"
	printf %s "$task_errors" >&2
	settle_debts
	case $task_result in
	skipped) ;;
	failed)
		count_failed=$((count_failed + 1))
		return 1
		;;
	*) count_ok=$((count_ok + 1)) count_changed=$((count_changed + ${task_changed:-0})) ;;
	esac
}

# call COMMAND...
# Runs a module once. Its failure fails the task, but only after the other calls.
# As in Ansible, a call that fails is no change, unless it sets $changed_anyway.
call() {
	changed= changed_anyway= skipped= settled= message= detail=
	"$@" ||
		! conceal ||
		changed=$changed_anyway task_errors=$task_errors$task_place:\ ${task_item:+($task_item) }${message:-failed}${detail:+: $detail}$NL
	[ "$skipped" ] || task_result=ok
	task_changed=${changed:-$task_changed}
}

# call_for ITEM COMMAND...
call_for() {
	local task_item="$1"
	shift
	call "$@"
}

# judged COMMAND...
# Lets the call's function "verdict" see the outcome and overrule it.
judged() {
	failed= changed= changed_anyway= settled= aborted= detail=
	if "$@"; then message=; else failed=1 changed=$changed_anyway; fi
	verdict || {
		failed=1 settled=1 aborted=
		verdict again
	}
	changed_anyway=$changed
	[ -z "$failed" ] || fail "${message:-failed_when is true}"
}

# never_changed COMMAND...
never_changed() {
	"$@"
	set -- $?
	[ "$settled" ] || changed= changed_anyway=
	return "$1"
}

# Comes before the first change that a call makes, and is false in check mode.
changing() {
	changed=1
	[ -z "$check" ] || return 1
	end_survey
	[ -z "$task_live" ] || hold "$task_name"
	task_began=1
	incur_debts
}

# fail MESSAGE
fail() {
	message=$1
	return 1
}

# Fails in a way that failed_when cannot forgive and a retry cannot mend.
raise() {
	settled=1 aborted=1
	fail "$1"
}

# say TEXT
# Shows it under the task's line.
say() {
	[ "$task_secret" != all ] || set -- '(hidden, as it depends on a secret)'
	task_notes="$task_notes        $1$NL"
}

# has_word 'WORD...' WORD
has_word() {
	case " $1 " in *" $2 "*) ;; *) return 1 ;; esac
}

# store VARIABLE VALUE
# Sets a variable, unless its name is empty.
store() {
	[ -z "$1" ] || eval "$1=\$2"
}

# show_diff LABEL OLD NEW
show_diff() {
	[ "$diffing" ] || return 0
	local old="$2" new="$3" difference
	if is_secret "$@"; then
		task_notes="$task_notes        (the difference is hidden, as the file holds a secret)$NL"
		return
	fi
	[ -f "$old" ] || old=/dev/null
	[ -f "$new" ] || new=/dev/null
	difference=$(diff -u -L "before: $1" -L "after: $1" -- "$old" "$new" 2>&1 | tr -d '\000')
	task_notes=$task_notes${difference:+$difference$NL}
}

has_suffix() {
	case $1 in *"$2") ;; *) return 1 ;; esac
}

check_transition() {
	local refused=
	# A run that goes on was judged, or forced, when it began.
	[ -z "$forced$resuming" ] || return 0
	releases </dev/null
	[ -z "$refused" ] || die "${refused}nothing was changed (--force overrules this)"
}

# check_release NAME VERSION COMMAND...
check_release() {
	local name="$1" wanted="$2" major minor steps
	shift 2
	find_release "$@" || return 0
	count_releases_to "$wanted"
	case $steps in
	0 | 1) return 0 ;;
	-*) r="$name cannot go back from $r to $wanted, since an older minor release may not read its data; " ;;
	*) r="$name cannot go from $r to $wanted, which skips a minor release: go to $major.$((minor + 1)) first; " ;;
	esac
	# Several roles may install one release.
	case $refused in *"$r"*) ;; *) refused=$refused$r ;; esac
}

# find_release COMMAND...
# Sets $r to the first version that the command prints, with $major and $minor. Is false if there is none.
find_release() {
	r=$("$@" 2>/dev/null | awk 'match($0, /[0-9]+\.[0-9]+(\.[0-9]+)?/) {
		split(version = substr($0, RSTART, RLENGTH), part, ".")
		print part[1] + 0, part[2] + 0, version
		exit
	}')
	[ "$r" ] || return
	major=${r%% *} r=${r#* }
	minor=${r%% *} r=${r#* }
}

# count_releases_to VERSION
# Sets $steps to the minor releases from $major.$minor: negative for an older one, and 2 for any that are not counted.
count_releases_to() {
	set -- "${1%%.*}" "${1#*.}"
	set -- $(($1 - major)) "${2%%[!0-9]*}"
	case $1.$2 in
	0.*) steps=$(($2 - minor)) ;;
	1.0) steps=1 ;;
	-*) steps=-1 ;;
	*) steps=2 ;;
	esac
}

# systemd_unit [name=] [to=start|stop|restart|reload] [enabled=yes|no] [masked=yes|no]
#     [daemon_reload=1] [daemon_reexec=1] [no_block=1] [force=1] [scope=] [properties=VARIABLE]
systemd_unit() {
	local name= to= enabled= daemon_reload= shown "$@"
	# An image that is being built has no systemd to reload, but can have units enabled.
	reload_systemd "$daemon_reload" || [ ! -d /run/systemd/system ] || return
	[ "$name" ] || [ "$to$enabled" ] || return 0
	case $name in '' | *[*?[]*) fail "'$name' is not the name of one unit" || return ;; esac
	# To cut a value out of all the properties takes the shell five times as long as systemctl runs.
	set -- --property=LoadState,ActiveState
	ask_systemd show "$@" -- "$name"
	shown=$NL$message$NL
	# An earlier task of a dry run might have made the unit.
	case $dry_run:$count_changed:${to:-$enabled}$shown in
	1:[1-9]*:[a-z]*"${NL}LoadState=not-found"*) changed=1 && return ;;
	esac
	case ${to:-$enabled}$shown in
	[a-z]*"${NL}LoadState=not-found"*) fail "Could not find the requested service $name: host" || return ;;
	esac
	if [ "$enabled" ]; then
		r=no
		! ask_systemd is-enabled -- "$name" || case $message in enabled-runtime | indirect | alias) ;; *) r=yes ;; esac
		[ "$r" = "$enabled" ] || change_unit enable || return
	fi
	[ "$to" ] || return 0
	r=${shown#*"$NL"ActiveState=}
	case $to:$r in
	start:activ*) ;;
	*:activ*) change_unit "$to" ;;
	*:[a-z]*) change_unit start ;;
	*) fail "Service is in unknown state:$shown" ;;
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
	try systemctl "$@"
}

# unpack into= archive=|url=|content=|encoded= [creates=] [options=LIST] [include=LIST]
#     [exclude=LIST] [keep_newer=1] [mode=] [owner=] [group=] [selabel=] [members=VARIABLE]
#     and the options of download
unpack() {
	local zip= aside=
	local into= archive= mode= owner= group= "$@"
	[ -d "$into" ] || is_missing "dest '$into' must be an existing dir" || return "$missing"
	[ -s "$archive" ] || is_missing "Source '$archive' does not exist, or is empty" || return "$missing"
	! is_zip || zip=1
	[ -z "$zip" ] && tar --version 2>/dev/null | grep -q 'GNU tar' || aside=1
	# Ansible cannot check a tar archive. Only --check does better.
	if [ "$check" ] && [ -z "$dry_run" ] && ! is_zip; then
		skipped=1
		return
	fi
	local verdict_file=
	if
		! is_still_unpacked &&
			archive_differs
	then
		verdict_file=
		changing || return 0
		extract "$into" -x || return
	fi
	note_unpacked
}

is_zip() {
	[ "$(head -c 4 "$archive" | tr -d '\000')" = "$(printf 'PK\003\004')" ]
}

# extract FOLDER TAR-OPTION...
extract() {
	local file="$archive"
	# The call's user can reach an archive in $work only through a descriptor.
	if [ "$zip" ]; then
		run_unzip "$@" <"$archive"
		return
	fi
	try tar -f "$file" -C "$@" <"$archive"
}

# Is false if the archive is in place, but for attributes that the task overrides
# and owners that only root could give.
archive_differs() {
	if [ "$aside" ]; then
		differs_aside
		return
	fi
	! extract "$into" -d || return
	[ "$(launch id -u)" = 0 ] || local owner=1 group=1
	# A member has no name if --strip-components has taken all of it.
	printf %s "$message" | grep -Evq "^tar: (: |Removing|Ignoring)|: (-${mode:+|Mode}${owner:+|Uid}${group:+|Gid}) differs"
	[ $? != 1 ]
}

# Writes the members' names to $work/members.
list_members() {
	[ -z "$aside" ] || return 0
	extract "$into" -t --show-transformed-names --quoting-style=literal --warning=none || return
	printf '%s\n' "$message" | sed '/^tar: Removing leading /d; s,^/,,' >"$work/members"
}

# run_unzip FOLDER -x|-t
run_unzip() {
	local folder="$1"
	[ "$2" = -x ] || {
		try unzip -l "$file"
		return
	}
	set --
	try unzip -oq "$file" "$@" -d "$folder"
}

# Extracts into $work/aside, and is false if $into has the same.
differs_aside() {
	local format=%F times=%Y
	[ "$mode" ] || format="$format %a"
	if [ -z "$zip" ] && [ "$(launch id -u)" = 0 ]; then
		[ "$owner" ] || format="$format %u"
		[ "$group" ] || format="$format %g"
	fi
	# BusyBox's unzip, which lacks -Z, does not restore times.
	[ -z "$zip" ] || unzip -Z >/dev/null 2>&1 || times=%s
	# Only root can write to $work.
	local become_user=
	[ ! -d "$work/aside" ] || { chmod -R u+rwx "$work/aside" && rm -rf "$work/aside"; }
	mkdir "$work/aside" && extract "$work/aside" -x && list_aside >"$work/members" || return 0
	# Two summaries that failed alike would be equal.
	[ -s "$work/members" ] && r=$(summarise_members "$work/aside") || return 0
	[ "$r" != "$(summarise_members "$into")" ]
}

# Prints the members that are in $work/aside, leaving out the directories that they only imply.
list_aside() {
	extract "$work/aside" -t || return
	printf '%s\n' "$message" >"$work/listing" || return
	(cd "$work/aside" && find . -mindepth 1 \( -type d -exec printf '%s/\n' {} + -o -print \)) | sort | awk '
		NR == FNR { for (name = $0; name ~ /\/$/ && match(name, /[ \/]/); name = substr(name, RSTART + 1)) listed[name]; next }
		{ $0 = substr($0, 3) }
		!/\/$/ || $0 in listed' "$work/listing" -
}

# summarise_members FOLDER
summarise_members() {
	cd "$1" || return
	# shellcheck disable=SC2016
	tr '\n' '\000' <"$work/members" | format=$format times=$times xargs -0r sh -c '
		for name; do shift; set -- "$@" "./$name"; done
		stat -c "%N $format" "$@"
		find "$@" -prune -type f -exec stat -c "$times" {} + -exec sha256sum {} + | sort' sh 2>&1
}

# Leaves in $verdict_file where to note a match, if there is none to rely on.
is_still_unpacked() {
	[ "$archive" != "$work/content" ] && [ -z "${aside-}" ] || return 1
	r=$(printf '%s\n' "$archive" "$into" "$mode:$owner:$group:${become_user-}" "${environment-}" "${options-}" "${include-}" "${exclude-}" | sha256sum)
	verdict_file=$state/unpacked/${r%% *}
	[ -r "$verdict_file" ] && read -r r <"$verdict_file" && [ "$r" = "$(sed 1d "$verdict_file" | digest_inodes)" ] || return 1
	verdict_file=
}

# A note that cannot be made costs only time.
note_unpacked() {
	[ "$verdict_file" ] && [ -z "$dry_run" ] && list_members && r=$(digest_inodes <"$work/members") || return 0
	(umask 077 && mkdir -p "$state/unpacked" && { echo "$r" && cat "$work/members"; } >"$verdict_file") 2>/dev/null
	return 0
}

# Reads the members' names, and fails if one is not there.
digest_inodes() {
	local format='%d %i %s %f %u %g %y %z' inodes
	inodes=$(stat -Lc "$format" -- "$archive" && cd "$into" && sed 's,^,./,' | tr '\n' '\000' | xargs -0r stat -c "$format" 2>/dev/null) || return
	printf %s "$inodes" | sha256sum
}

main "$@"
