# shellcheck shell=sh
# Run-time values that outlive a run: a file each, in a folder of $state/values.

# save_values FOLDER VARIABLE...
save_values() {
	[ -z "$dry_run" ] && ! is_replaying || return 0 #if apply
	(
		umask 077
		folder=$state/values/$1
		shift
		mkdir -p "$folder" || exit
		for variable; do
			eval "printf %s \"\$$variable\"" >"$folder/new" && mv "$folder/new" "$folder/$variable" || exit
		done
	) || die "cannot write to $state"
}

# load_value FOLDER VARIABLE
load_value() {
	[ -f "$state/values/$1/$2" ] && r=$(cat "$state/values/$1/$2" && echo .) && store "$2" "${r%.}"
}

# save_with_debt DEBT VARIABLE...
save_with_debt() {
	! is_owed "$1" || save_values "$@"
}

# recall DEBT VARIABLE...
# Gives an inherited debt the values of the run that incurred it. Those that it
# did not live to compute are this run's.
recall() {
	local debt="$1" variable
	shift
	is_owed "$debt" || for variable; do load_value "$debt" "$variable" || :; done
}

# save_for_later_plays PLAY VARIABLE...
save_for_later_plays() {
	[ "${only_play:-$1}" = "$1" ] || return 0 #if apply
	shift
	save_values plays "$@"
}

# load_earlier_plays VARIABLE...
load_earlier_plays() {
	local variable
	[ -z "$only_play" ] || for variable; do
		load_value plays "$variable" ||
			die "play $only_play reads ${variable#*_}, which no earlier play has saved: run those first"
	done
}
