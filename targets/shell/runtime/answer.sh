# shellcheck shell=sh
# A task that "rolec prepare" ran has changed until this node has applied its answer. Each answer
# has a record, which is a file in $answer_folder: its stamp, and then marks of how far that has come.
#
#   all            every play that reads it has succeeded
#   READERS        so has every one under some choice of tags, which leaves those readers
#   READERS.NofM   so has one of the plays

# read_answers [FLAG RECORD STAMP READERS]...
# Sets each flag whose answer is new. Another stamp's marks go first, as going back to that is now a change too.
read_answers() {
	[ -z "$seeking" ] || return 0 #if stop_here
	local IFS=' ' changed_records=
	while [ $# -gt 0 ]; do
		load_answer "$2"
		[ "${r%% *}" = "$3" ] || change_answer "$2" "$3"
		has_word "$r" all || has_word "$r" "$4" || store "$1" 1
		shift 4
	done
	save_answers
}

# mark_answers PLAY [RECORD MARK 'OTHER_MARK...' LAST_MARK]...
# Follows a play that has succeeded. LAST_MARK is due once the other plays have left theirs.
mark_answers() {
	[ "${only_play:-$1}" = "$1" ] || return 0 #if apply
	[ -z "$seeking" ] || return 0 #if stop_here
	[ "$count_failed" = 0 ] || return 0
	local IFS=' ' changed_records= mark other
	shift
	while [ $# -gt 0 ]; do
		load_answer "$1"
		mark=$4
		for other in $3; do
			has_word "$r" "$other" || mark=$2
		done
		has_word "$r" all || has_word "$r" "$4" || has_word "$r" "$mark" || change_answer "$1" "$r $mark"
		shift 4
	done
	save_answers
}

# load_answer RECORD
load_answer() {
	r=
	[ ! -r "$answer_folder/$1" ] || read -r r <"$answer_folder/$1"
}

# change_answer RECORD TEXT
change_answer() {
	store "$1" "$2"
	r=$2 changed_records="$changed_records $1"
}

save_answers() {
	[ -z "$dry_run" ] || return 0 #if apply
	[ "$changed_records" ] || return 0
	# shellcheck disable=SC2086
	save_values "$answer_folder" $changed_records
	sync "$answer_folder" "$state/answers" "$state" || unwritable
}
