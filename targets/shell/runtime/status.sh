# shellcheck shell=sh
# What apply.sh tells of itself: to an operator with --status, and to a program with --mark.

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
	report_certificates #if report_certificates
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
