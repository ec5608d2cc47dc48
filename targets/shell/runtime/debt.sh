# shellcheck shell=sh
# A debt is an empty file in $state/debts. $owed lists those that this run has
# confirmed; any other was inherited from an earlier run. It also lists, as
# failed/DEBT, those whose handler or task has failed in this run.

# Puts the task's debts on disk, noting in $task_debts those that are new.
incur_debts() {
	local IFS=' ' debt
	for debt in $notify; do
		[ ! -e "$state/debts/$debt" ] || continue
		[ -z "$dry_run" ] || create_state #if apply
		{ true >"$state/debts/$debt" && sync "$state/debts"; } || die "cannot write to $state"
		task_debts="$task_debts $debt"
	done
}

# Ends a task. One that stops the run keeps its debts if it began a change.
settle_debts() {
	local debt
	case $task_result$task_began in
	changed*)
		owed="$owed$notify "
		[ -z "$dry_run" ] || return 0 #if apply
		incur_debts
		;;
	failed1)
		# They are for the next run. In this one, as in Ansible, a failed task notifies nothing.
		for debt in $task_debts; do owed="${owed}failed/$debt "; done #if run_block
		;;
	*)
		for debt in $task_debts; do
			# A unit file may have changed, whatever the task reports.
			[ "$debt" = daemon-reload ] || rm -f "$state/debts/$debt"
		done
		;;
	esac
}

# is_owed DEBT
is_owed() {
	case $owed in *" $1 "*) ;; *) return 1 ;; esac
}

# pay DEBT HANDLER [final]
# Runs a handler that is owed. An inherited debt waits for the final flush.
# If the handler fails, its debt is left to the next run.
pay() {
	is_owed "$1" || { [ "$3" ] && [ -e "$state/debts/$1" ] && ! is_owed "failed/$1"; } || return 0 #if !apply
	#if apply
	! is_replaying || return 0
	is_owed "$1" || { [ "$3" ] && is_inherited "$1" && ! is_owed "failed/$1"; } || return 0
	hold "the handler $1"
	announce handler "$1"
	#end
	"$2" && clear_debt "$1" && return #if !self_notify
	#if self_notify
	# A handler that notifies itself is owed again, at the next flush.
	disown_debt "$1"
	"$2" && { is_owed "$1" || clear_debt "$1"; } && return
	#end
	disown_debt "$1"
	owed="${owed}failed/$1 "
	return 1
}

# Under --check, the debts of --prune are not on disk.
is_inherited() {
	case ${dry_run:+$pruned_debts} in *" $1 "*) ;; *) [ -e "$state/debts/$1" ] ;; esac
}

# disown_debt DEBT
# This run no longer owes it. Its file stays.
disown_debt() {
	while is_owed "$1"; do owed="${owed%%" $1 "*} ${owed#*" $1 "}"; done
}

# clear_debt DEBT
clear_debt() {
	disown_debt "$1"
	[ -z "$dry_run" ] || return 0 #if apply
	rm -f "$state/debts/$1"
	[ ! -d "$state/values/$1" ] || rm -rf "$state/values/$1" #if apply save_with_debt
}

# reload_systemd [force]
reload_systemd() {
	[ -z "$check" ] || return 0 #if check
	[ "$1" ] || [ -e "$state/debts/daemon-reload" ] || return 0
	message=$(systemctl daemon-reload 2>&1) && rm -f "$state/debts/daemon-reload"
}

# As in Ansible, a notification that no flush has answered ends with its play.
forget_notifications() {
	local debt
	! is_replaying || return 0 #if apply
	for debt in $owed; do
		[ "$debt" = daemon-reload ] || clear_debt "$debt"
	done
}

# Drops what an earlier revision owed to handlers that this one lacks.
drop_unknown_debts() {
	local debt
	set +f
	set -f -- "$state"/debts/*
	for debt; do
		[ -e "$debt" ] || continue
		case ${debt##*/} in unit=*) continue ;; esac
		case " daemon-reload $handlers " in
		*" ${debt##*/} "*) ;;
		*)
			printf 'warning: dropping the run owed to the handler %s, which no longer exists\n' "${debt##*/}" >&2
			clear_debt "${debt##*/}"
			;;
		esac
	done
}
