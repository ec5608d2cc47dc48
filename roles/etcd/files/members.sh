# Ansible managed
# What the role's scripts know of the cluster. They ask the peer port, which answers without a quorum.
# $members has a line "ID PEER-URL voter|learner CLIENT-URL NAME" for each member.
# A "-" stands for the client URL of one that has never run, and for its name if it was added later.
# shellcheck shell=sh disable=SC1091,SC2034,SC2154
. /etc/etcd/settings.sh
# This holds the member's ID from before its first start until it has a vote.
joining=$data/member/joining

has_data() { ls "$wal"/*.wal >/dev/null 2>&1; }

ask() {
	# Peers with no CA make up their own certificates.
	if [ "$ca" ]; then set -- --cacert "$ca" "$@"; else set -- -k "$@"; fi
	# The peer port offers HTTP/2, but does not speak it.
	curl -fsg --http1.1 --noproxy '*' --connect-timeout 2 -m 4 ${key:+--cert "$certificate" --key "$key"} "$@"
}

# probe URL sets $found to what is there: a member, whose $answer lists them all, a blank
# host that waits for a cluster, silence, or a stranger, such as a member under another CA.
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

# is_up URL succeeds if an etcd may be running there.
is_up() {
	probe "$1"
	[ $found = member ] || [ $found = stranger ]
}

# survey URL... sets $members from the first peer whose cluster has ever had a quorum, or else from
# any. If it finds none of the first kind, $blank, $silent and $stranger tell of all the peers.
survey() {
	members='' blank=0 silent=0 stranger=''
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
	printf %s "$answer" | tr '{' '\n' | awk -F'"' '$2 == "id" {
		name = client = "-"
		for (i = 2; i < NF; i += 2) if ($(i + 1) ~ /^:/) {
			if ($i == "name") name = $(i + 2)
			if ($i == "clientURLs") client = $(i + 2)
		}
		print substr($3, 2, length($3) - 2), $6, (/"isLearner":true/ ? "learner" : "voter"), client, name
	}' | while read -r id rest; do printf '%x %s\n' "$id" "$rest"; done
}

# pick PROGRAM runs awk on $members, with this host's name and url. It fails if that prints nothing.
pick() { printf '%s\n' "$members" | awk -v name="$name" -v url="$url" "NF && $1" | grep .; }

# shellcheck disable=SC2016
clients() { pick '$3 == "voter" && $4 != "-" { print $4 }'; }

is_formed() { clients >/dev/null; }

# awaited_id prints the ID under which the cluster waits for this host's first start.
# shellcheck disable=SC2016
awaited_id() { pick '$2 == url && $4 == "-" { print $1 }'; }

# change ARGUMENT... runs "etcdctl member" on any voter, and leaves its last word in $outcome.
change() {
	outcome=$("$bin/etcdctl" --endpoints="$(clients | paste -sd,)" member "$@" 2>&1) && return
	outcome="cannot $1 a member: ${outcome##*Error: }"
	false
}
