# shellcheck shell=sh
# Tasks and calls. No other function may declare these variables local:
#
#   of the run    r state work dry_run owed count_* rescuing leaving staging resuming
#                 journal place seeking made answers passed inherited
#   of a task     task_* notify ignore_errors no_log check diffing
#   of a call     changed changed_anyway failed skipped settled aborted message detail
#                 attempts finished gave_up become_* environment

# task NAME FILE:LINE [OPTION=VALUE...] COMMAND...
# Runs, reports and counts a task. At boot it has no FILE:LINE.
task() {
	local task_name="$1" task_place="$2" #if apply
	local task_name="$1" task_place="$1" #if !apply
	local task_item= task_result=skipped task_changed= task_errors= task_notes= task_debts= task_began= notify=
	local ignore_errors= no_log= #if task.ignore_errors task.no_log call_ignored
	local task_ignored= #if call_ignored
	local task_secret= #if task.task_secret
	local task_aside= #if long_task
	local task_quiet= #if task.task_quiet
	local check="$check" #if check
	local task_live= #if apply
	local task_step= resumed= #if stop_here
	shift #if apply
	shift
	while [ "${1#*=}" != "$1" ]; do
		local "${1?}"
		shift
	done
	has_arrived "$task_step" || return 0 #if stop_here
	announce start "$task_name" #if apply
	"$@" ||
		! { settled=1 && conceal; } || #if task.task_secret
		task_errors=$task_errors$task_place:\ $message$NL
	[ -z "$task_aside" ] || take_back #if long_task
	[ -z "$task_quiet" ] || [ "$task_errors" ] || return 0 #if task.task_quiet
	#if call_ignored
	[ "$task_errors" ] || ignore_errors=1
	task_errors=$task_ignored$task_errors
	#end
	[ -z "$no_log" ] || task_notes= task_errors=${task_errors:+$task_place: the reason is hidden by no_log$NL} #if task.no_log
	[ -z "$task_changed" ] || task_result=changed
	[ -z "$task_errors" ] || task_result=failed
	[ "$ignore_errors$task_result" != 1failed ] || task_result=ignored #if task.ignore_errors call_ignored
	[ "$rescuing$task_result" != 1failed ] || task_result=rescued #if run_block.rescue
	[ -z "$event_mark" ] || printf '%s task ' "$event_mark" #if apply
	printf '%-8s%s\n%s' "$task_result" "$task_name" "$task_notes"
	printf %s "$task_errors" >&2
	[ -z "$task_began" ] || follow_umask #if umask
	settle_debts #if task.notify
	case $task_result:$work_result in changed:* | ok:) work_result=$task_result ;; esac #if dependent
	case $task_result in
	skipped) ;;
	rescued) return 1 ;; #if run_block.rescue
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
	[ $((${#task_notes} + ${#task_errors} + ${#task_ignored})) -lt 2048 ] || set_aside #if long_task
	changed= changed_anyway= skipped= settled= message= detail=
	"$@" ||
		! conceal || #if task.task_secret
		changed=$changed_anyway task_errors=$task_errors$task_place:\ ${task_item:+($task_item) }${message:-failed}${detail:+: $detail}$NL
	[ "$skipped" ] || task_result=ok
	task_changed=${changed:-$task_changed}
}

# Moves what a task has to print into files, since adding to a long variable is
# slow. Each text keeps its last newline, and so stays true.
set_aside() {
	local pile text
	for pile in notes errors ignored; do
		eval "text=\$task_$pile"
		[ "$task_aside" ] || true >"$work/$pile"
		[ "$text" ] || continue
		[ -z "$no_log" ] || text= #if task.no_log
		printf %s "${text%"$NL"}" >>"$work/$pile" || die "cannot write to $work"
		store "task_$pile" "$NL"
	done
	task_aside=1
}

take_back() {
	local pile text
	for pile in notes errors ignored; do
		text=$(cat "$work/$pile" && eval "printf %s. \"\$task_$pile\"") || die "cannot read $work"
		store "task_$pile" "${text%.}"
	done
}

# call_for ITEM COMMAND...
call_for() {
	local task_item="$1"
	shift
	call "$@"
}

# call_ignored ITEM COMMAND...
call_ignored() {
	local task_errors= task_result=
	call_for "$@"
	task_ignored=$task_ignored$task_errors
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

# retry RETRIES DELAY COMMAND...
# Repeats a call until its function "finished" says so.
retry() {
	local retry_limit="$1" retry_delay="$2" retry_status
	shift 2
	attempts=1
	gave_up= #if retry_judged
	while :; do
		"$@"
		retry_status=$?
		[ -z "$aborted$skipped" ] || return "$retry_status"
		finished || {
			changed= changed_anyway= failed=1 settled=1
			verdict
			return 1
		}
		[ -z "$finished" ] || return "$retry_status"
		if [ "$attempts" -gt "$retry_limit" ]; then
			#if retry_judged
			if [ "$retry_lenient" ] && [ "$retry_status" = 0 ]; then
				attempts=$retry_limit gave_up=1 settled=1
				verdict again
				return 0
			fi
			#end
			detail="gave up after $attempts attempts${detail:+: $detail}" attempts=$retry_limit
			break
		fi
		attempts=$((attempts + 1))
		sleep "$retry_delay"
	done
	failed=1 settled=1
	verdict again
	return 1
}

# retry_judged RETRIES DELAY COMMAND...
# Is retry for a call with failed_when, which has the last word if the retries run out.
retry_judged() {
	local retry_lenient=1
	retry "$@"
}

# run_block block=FUNCTION [rescue=FUNCTION] [always=FUNCTION]
run_block() {
	local block= rescue= always=: block_outer="$rescuing" block_status "$@"
	local failed_parts="$failed_parts"
	[ -z "$rescue" ] || rescuing=1
	run_part "$block"
	rescuing=$block_outer
	[ -z "$leaving" ] || return 1 #if leave
	if [ "$block_status" != 0 ] && [ "$rescue" ]; then
		run_part "$rescue"
		[ -z "$leaving" ] || return 1 #if leave
	fi
	"$always" && return "$block_status"
}

# run_part FUNCTION
# Sets $block_status. $failed_parts lists the parts whose failure is being dealt with.
run_part() {
	#if stop_here
	if [ "$seeking" ] && has_word "$stop_failures" "$1"; then false; else "$1"; fi
	#end
	"$1" #if !stop_here
	block_status=$?
	[ "$block_status" = 0 ] || failed_parts="$failed_parts $1"
	end_survey #if survey
}

# stray PLACE
# Reports an expression that failed outside any task.
stray() {
	task '(a condition or loop)' "$1" false #if apply
	task "$1 (its condition or loop)" false #if !apply
}

# Comes before the first change that a call makes, and is false in check mode.
changing() {
	changed=1
	[ -z "$check" ] || return 1 #if check
	end_survey #if survey
	[ -z "$task_live" ] || hold "$task_name" #if apply
	task_began=1 #if task.notify umask
	begin_change #if noting_change
	incur_debts #if task.notify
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

# say_changed TEXT
say_changed() {
	say "$1"
	changing || :
}

# say TEXT
# Shows it under the task's line.
say() {
	[ "$task_secret" != all ] || set -- '(hidden, as it depends on a secret)' #if task.task_secret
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
	#if assemble_file
	# Ansible shows none either, and any fragment may hold a secret.
	[ -z "$assembled" ] || return 0
	#end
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
