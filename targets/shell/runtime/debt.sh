# shellcheck shell=sh
# A debt is an empty file that stands for a handler that is owed. $owed lists the
# debts that this run has confirmed; any other was inherited from an earlier run.
# It also lists, as failed/DEBT, those whose handler or task has failed in this run.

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
		find_debts "$debt" #if apply
		[ ! -e "$debt_folder/$debt" ] || continue
		if [ "$debt_folder" = "$state/debts" ]; then create_state; else open_journal debts; fi #if apply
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
		[ -z "$dry_run" ] || return 0 #if apply
		incur_debts
		;;
	failed:1:*)
		# It may have made half a change, so its debts stay for the next run.
		for debt in $task_debts; do owed="${owed}failed/$debt "; done #if run_block
		;;
	#if run_block.rescue
	rescued:1:1)
		# So do these, unless the play succeeds.
		for debt in $task_debts; do owed="${owed}failed/$debt rescued/$debt "; done
		;;
	#end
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
	local owed_work="$1" unanswered= in_handler=1 work_checks= #if with_changes keeping
	local task_step="$2" resumed= #if stop_here
	is_due "$@" || return 0
	#if apply
	if [ -z "$seeking" ]; then
		hold "the handler $1"
		[ -z "$flush_throttled" ] || ask_rollout flush #if throttled_flush
		announce handler "$1"
	fi
	#end
	#if self_notify
	# A handler that notifies itself is owed again, at the next flush.
	[ "$seeking" ] || disown_debt "$1"
	#end
	#if with_changes
	with_changes "${4-}" "${5-}" "$2" || leave_debt "$1" || return
	#end
	#if !with_changes
	"$2" ||
		leave_debt "$1" || #if run_block
		return
	#end
	[ -z "$seeking" ] || return 0 #if stop_here
	is_owed "$1" || #if self_notify
		{ is_owed_later "$3" && disown_debt "$1"; } || #if is_owed_later
		clear_debt "$1"
	#if with_changes
	local failed_parts=
	pass_changes
	answer_passed
	#end
}

# leave_debt DEBT
# Follows a handler that has failed, which is not tried again before the next run.
leave_debt() {
	disown_debt "$1"
	owed="${owed}failed/$1 "
	return 1
}

# is_due DEBT HANDLER [final]
# A resumed run looks for its place in every handler.
is_due() {
	has_arrived "$2" || return 0 #if stop_here
	! is_owed "$1" || return 0
	! is_owed "failed/$1" || return 1 #if run_block
	[ "$3" = final ] && is_inherited "$1" #if apply
	[ "$3" = final ] && [ -e "$debt_folder/$1" ] #if !apply
}

# is_owed_later 'KEY...'
is_owed_later() {
	local later
	find_changes "$1"
	for later in $inherited; do
		[ -e "$journal/changes/$later/answered.$owed_work" ] || return 0
	done
	return 1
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
	find_debts "$1" #if apply
	[ "$1" = daemon-reload ] || rm -f "$debt_folder/$1"
}

# clear_debt DEBT
clear_debt() {
	disown_debt "$1"
	[ -z "$dry_run" ] || return 0 #if apply
	withdraw_debt "$1"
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
	for debt in $owed; do
		disown_debt "$debt" && debt=${debt#rescued/} #if run_block.rescue
		clear_debt "$debt"
	done
}
