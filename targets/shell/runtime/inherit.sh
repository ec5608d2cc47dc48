# shellcheck shell=sh
# How apply.sh takes up what earlier runs left. A boot script, and a script that knows
# only format 1, keep their work at the top of the state folder, under no playbook's
# name. It moves to the journal of the first playbook that knows it. Each move is a
# rename, or is done again until its source is gone, so a kill loses nothing.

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
