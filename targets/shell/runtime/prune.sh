# shellcheck shell=sh
# --prune, which only apply.sh has. It comes before the plays, as they may fail
# for as long as a file of a bad revision is there. $state/owners has a line
# PLAYBOOK|PLAY|DEBTS|PATH for each way in which a file has been written.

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
