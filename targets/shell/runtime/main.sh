# shellcheck shell=sh
# A run, from its flags to its last line. The script supplies the function
# "plays" and the settings, such as $state.

# Checks and locks the node, runs the plays, and prints the totals.
main() {
	set -f
	check= owed=' ' count_ok=0 count_changed=0 count_failed=0 count_scratch=0
	rescuing= leaving= failed_parts= #if run_block leave
	made=' ' answers= passed= in_view= #if find_changes stop_here
	seeking= #if stop_here
	environment= exact_path= become_user= #if with_env become
	retry_lenient= #if retry_judged
	locked= journal_opened= #if apply
	rollout_pipe= #if require_rollout
	rollout_pipe=${ROLEC_REPLIES-} flush_throttled= && unset ROLEC_REPLIES #if exchange throttled
	outer_locale=${LC_ALL-}
	export LC_ALL=C HOME="${HOME:-/root}"
	#if apply
	case $state in /*) ;; *) state=$PWD/$state ;; esac
	start_folder=$PWD #if controller
	find_script
	case :$PATH: in *:/usr/sbin:*) ;; *) PATH=$PATH:/usr/sbin:/sbin ;; esac
	pruned_debts=' '
	noted_secrets= #if task.task_secret
	read_flags "$@"
	journal=$state/journal/$journal_name
	#end
	#if !apply
	debt_folder=$state/debts #if task.notify pay
	journal=$state #if open_journal find_changes
	#end
	place=$journal/places/${only_play:-all} #if stop_here
	check_saved_facts #if check_saved_facts
	check_node #if apply machine os
	#if apply
	check_transition #if releases trust
	#end
	go_home
	discover_python #if run_module.python
	outer_umask=$(umask) && follow_umask #if umask
	#if apply
	if [ "$dry_run" ]; then
		work=$(mktemp -d) || exit
	else
		retire_boot_unit
		lock_state
		[ -z "$settling" ] || settle_published #if keep_for_readers
		keep_script #if reboot_machine
		inherit_work
		choose_place
		each_trust begin_trust #if trust
		forget_reboot
		update_journal
		echo 'running, or interrupted' >"$state/last-run"
		locked=1
	fi
	trap 'die interrupted' HUP INT TERM
	#end
	#if !apply
	lock_state
	each_trust record_trust #if trust
	go_on #if stop_here
	# A task may stop the journal, which reads the output. Unlike an ignored signal, a caught one is not passed on.
	trap : PIPE
	#end
	trap 'rm -rf "$work"' EXIT #if !open_shared_folder
	trap 'drop_shared_folder; rm -rf "$work"' EXIT #if open_shared_folder
	take_secrets #if require_secrets
	# The shell keeps its own copy of the lock's descriptor, which no program inherits.
	plays 9>&- </dev/null || [ "$count_failed" != 0 ] || die "$message" #if !apply
	#if apply
	{ prune_files && plays && restart_pruned_units; } 9>&- </dev/null || [ "$count_failed" != 0 ] || die "$message"
	#end
	[ -z "$seeking" ] || die 'the plays no longer lead to the place where the run stopped: run it from the top' #if stop_here
	#if apply
	settle_trust #if trust
	#end
	note_staged_whole #if apply
	[ "$count_changed" = 0 ] || [ "$dry_run" ] || compact_file_records #if apply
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
	#if apply
	announce_owed
	[ -z "$event_mark" ] || report_certificates #if report_certificates
	[ -z "$locked" ] || settle_claims
	[ -z "$locked$journal_opened" ] || close_journal
	#end
	echo "ok=$count_ok changed=$count_changed failed=$count_failed"
	[ -z "$locked" ] || echo "ok=$count_ok changed=$count_changed failed=$count_failed" >"$state/last-run" #if apply
	[ $# = 0 ] || exit "$1" #if leave_for_reboot leave_for_rollout
	[ "$count_failed" = 0 ] || exit 1
	#if !apply
	rm -f "$state/booted" && true >"$state/booted" && sync "$state" || exit
	rm -rf "$state/boot.sh" "$state/preload"
	rm -rf "$state/changes" "$state/places" && close_journal #if open_journal
	#end
	exit 0
}

# Ends the run for a reason that no task can be blamed for.
die() {
	printf 'error: %s\n' "$1" >&2
	count_failed=$((count_failed + 1))
	[ -z "$is_errand" ] || exit 2 #if errand
	finish #if !errand
}

# play NUMBER
play() {
	[ "${only_play:-$1}" = "$1" ] || return 0 #if apply
	look_up "$1" "$play_names" && play_name=$r #if apply
	leaving= #if leave
	"play_$1" ||
		[ "$leaving" ] || #if leave
		return
	[ -z "$seeking" ] || return 0 #if stop_here
	forget_notifications #if task.notify
	release_changes "$1" #if apply
	# With no systemd running, as in an image being built, there is nothing to reload.
	reload_systemd || [ ! -d /run/systemd/system ] || die "$message"
}

# Ends the play early, as "meta: end_play" does.
leave() {
	[ -z "$seeking" ] || return 0 #if stop_here
	leaving=1
	return 1
}

# read_flags ARGUMENT...
read_flags() {
	local usage='usage: apply.sh [--check] [--diff] [--prune] [--play N] [--stage | --resume] [--attended] [--force] [--status]' wants_status= problem=
	dry_run= diffing= only_play= pruning= staging= resuming= attended= forced= event_mark=
	settling= #if keep_for_readers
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
		--settle) settling=1 forced=1 ;; #if keep_for_readers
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
	[ "$(uname -sm)" = "Linux $machine" ] || die "compiled for Linux $machine, not $(uname -sm): see rolec_arch" #if machine
	is_platform || die "compiled for $platform, which this is not: see rolec_platform" #if os
	[ "$(id -u)" = 0 ] || die "a task has become: run this as root" #if root
	#if apply
	local program missing=
	[ "$dry_run" ] || programs="$programs flock" #if !errand
	[ -z "$diffing" ] || programs="$programs diff"
	for program in $programs; do
		has_program "$program" || missing="$missing $program"
	done
	[ -z "$missing" ] || die "install these programs first:$missing"
	check_state_version
	#end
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

# Compares /etc/os-release with the settings.
is_platform() (
	ID= ID_LIKE= VERSION_ID=
	# shellcheck source=/dev/null
	. /etc/os-release
	[ "$ID" != "$os_silent_clone" ] || ID=$os_id #if silent_clone
	case " $ID ${os_clones:+$ID_LIKE} " in *" $os_id "*) ;; *) exit 1 ;; esac
	case $VERSION_ID. in "${os_version:+$os_version.}"*) ;; *) exit 1 ;; esac
)
