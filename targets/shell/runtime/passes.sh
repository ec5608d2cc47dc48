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
	local pass pass_values= pass_changes redone= keyed change_name
	[ -z "$seeking" ] || return 0
	find_changes "$1"
	keyed=$r
	[ "$inherited" ] || return 0
	(
		for pass in $2; do
			case $pass in vn_* | vf_*) store "$pass" 0 ;; *) store "$pass" '' ;; esac
		done
		[ ! -f "$3/list" ] || while read -r pass pass_values; do
			pass_changes= redone="$redone $pass"
			for change_name in $keyed; do
				case $change_name in *=??????"$pass"*) pass_changes="$pass_changes $change_name" ;; esac
			done
			"$4"
		done <"$3/list"
		pass_values=
		for pass_changes in $keyed; do
			for pass in $redone; do
				case $pass_changes in *=??????"$pass"*) continue 2 ;; esac
			done
			"$4"
		done
		keep_values "$1" "$2"
	) || exit
}

# load_pass 'OWN_VARIABLE...' 'VARIABLE...'
# Sets the variables that belong to the pass. The others are saved too, for an item that is gone.
load_pass() {
	if [ "$pass_values" ]; then
		load_values "$pass_values" "$1 $2"
		load_changes "$pass_changes" "$1"
	else
		load_changes "$pass_changes" "$1 $2"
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
