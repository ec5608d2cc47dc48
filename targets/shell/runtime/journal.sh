# shellcheck shell=sh
# The journal is what one run leaves for the next. It is the folder $journal, of
# which each playbook has its own, and it exists only while work is unfinished:
#
#   debts/     the handlers that are owed: debt.sh
#   changes/   the changes that handlers and tasks depend on: change.sh
#   places/    where a run has stopped, to go on from there: resume.sh
#
# The state folder has format 2 while there is a journal, so that a script which
# cannot read one refuses to run. At all other times it has format 1.

# open_journal FOLDER
open_journal() {
	[ ! -d "$journal/$1" ] || return 0
	create_state #if apply
	journal_opened=1 #if apply
	set_format 2
	(umask 077 && mkdir -p "$journal/$1" && sync "$journal" "${journal%/*}" "$state") || unwritable
}

# Removes the journals that are empty.
close_journal() {
	local format
	read -r format <"$state/version"
	[ "$format" = 2 ] || return 0
	set +f
	rmdir "$state"/journal/*/* "$state"/journal/* "$state/journal" "$state/changes" "$state/places" 2>/dev/null
	set -f
	[ -e "$state/journal" ] || [ -e "$state/changes" ] || [ -e "$state/places" ] || set_format 1
}

# The file is not truncated, so it is never empty.
set_format() {
	{ echo "$1" 1<>"$state/version" && sync "$state/version"; } || unwritable
}

unwritable() {
	die "cannot write to $state"
}

# write_values FOLDER VARIABLE...
# Puts each in a file of its name.
write_values() {
	[ $# -gt 1 ] || return 0
	(
		umask 077
		folder=$1
		shift
		mkdir -p "$folder" || exit
		for variable; do
			eval "printf %s \"\$$variable\"" >"$folder/$variable" || exit
		done
	) || unwritable
}

# save_values FOLDER VARIABLE...
# Is write_values for a folder that is in use. A file is whole, and on the disk, before it has its name.
save_values() {
	[ $# -gt 1 ] || return 0
	local folder="$1"
	shift
	write_values "$folder/.new" "$@"
	(cd "$folder/.new" && sync "$@" && mv -f "$@" ..) || unwritable
}

# load_values FOLDER 'VARIABLE...'
# Sets those of the variables that the folder has.
load_values() {
	local value_file wanted=" $2 "
	set +f
	set -f -- "$1"/*
	for value_file; do
		case $wanted in *" ${value_file##*/} "*) ;; *) continue ;; esac
		# The builtin reads all of a text that has no line end.
		if IFS= read -r r <"$value_file"; then
			r=$(cat "$value_file" && echo .) || die "cannot read $value_file"
			r=${r%.}
		fi
		store "${value_file##*/}" "$r"
	done
}

# discard FOLDER...
# Deletes each at one stroke: a kill leaves all of it, or nothing.
discard() {
	scratch
	{ mkdir "$r" && mv "$@" "$r" && rm -rf "$r"; } || unwritable
}

# save_for_later_plays PLAY VARIABLE...
save_for_later_plays() {
	[ "${only_play:-$1}" = "$1" ] && [ -z "$dry_run$seeking" ] || return 0 #if apply
	shift
	save_values "$state/values/plays" "$@"
}

# load_earlier_plays VARIABLE...
load_earlier_plays() {
	[ "$only_play" ] && [ -z "$seeking" ] || return 0
	local variable
	for variable; do
		r=${variable#*_}
		[ -f "$state/values/plays/$variable" ] || die "play $only_play reads ${r%__*}, which no earlier play has saved: run those first"
	done
	load_values "$state/values/plays" "$*"
}
