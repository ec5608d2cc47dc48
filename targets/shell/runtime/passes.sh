# shellcheck shell=sh
# Changes in run-time loops. Each belongs to a pass, which is named by its item,
# since the next run's list may have that item in another place, or not at all.

# name_pass OUTER LOOP_AND_ITEM
name_pass() {
	r=$(printf %s "$2" | sha256sum)
	r=$1@${r%"${r#????????????}"}
	seen_passes="$seen_passes $r" #if finish_passes
}

# begin_passes 'KEY...'
# Comes before a loop. If it has inherited changes, answers with a new folder in which to record its passes.
begin_passes() {
	find_changes "$1"
	r=
	[ "$inherited" ] || return 0
	scratch
	mkdir "$r" || unwritable
}

# record_pass FOLDER PASS 'VARIABLE...'
record_pass() {
	[ "$1" ] && [ -z "$seeking" ] || return 0
	scratch
	# shellcheck disable=SC2086
	write_values "$r" $3
	echo "$2 $r" >>"$1/list"
}

# redo_passes 'KEY...' 'OUTPUT...' FOLDER FUNCTION
# Follows a loop that has inherited changes, and works out its results again for the work that
# reads them. A change's saved values replace its item's, or come last if the item is gone.
redo_passes() {
	find_changes "$1"
	[ "$inherited" ] && [ -z "$seeking" ] || return 0
	(replay_passes "$r" "$2" "$3" "$4" && keep_values "$1" "$2") || exit
}

# replay_passes 'CHANGE...' 'OUTPUT...' FOLDER FUNCTION
replay_passes() {
	local output pass recorded= of_pass replayed= noted
	for output in $2; do
		case $output in vn_* | vf_*) store "$output" 0 ;; *) store "$output" '' ;; esac
	done
	[ ! -f "$3/list" ] || while read -r pass recorded; do
		of_pass= replayed="$replayed $pass"
		for noted in $1; do
			case $noted in *=??????"$pass"*) of_pass="$of_pass $noted" ;; esac
		done
		"$4"
	done <"$3/list"
	recorded=
	for of_pass in $1; do
		for pass in $replayed; do
			case $of_pass in *=??????"$pass"*) continue 2 ;; esac
		done
		"$4"
	done
	return 0
}

# load_pass 'OWN_VARIABLE...' 'VARIABLE...'
# Sets the variables that belong to the pass. The others are saved too, for an item that is gone.
load_pass() {
	if [ "$recorded" ]; then
		load_values "$recorded" "$1 $2"
		load_changes "$of_pass" "$1"
	else
		load_changes "$of_pass" "$1 $2"
	fi
}

# finish_passes 'KEY...' OUTER VARIABLE FUNCTION
# Follows a run-time loop over tasks, and does the work that is owed for items that are no longer in its list.
finish_passes() {
	local pass_change only_inherited=1
	find_changes "$1"
	for pass_change in $inherited; do
		r=${pass_change#*"$2"@}
		r=$2@${r%%@*}
		! has_word "$seen_passes" "$r" || continue
		store "$3" "$r"
		seen_passes="$seen_passes $r"
		"$4" || return
	done
}
