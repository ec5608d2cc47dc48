# shellcheck shell=sh
# Expressions over lists, dicts and data of any type, and all that the shell cannot
# do by itself. Each is one run of awk, which calls the functions in $library_awk.

# compute PROGRAM NAME=VALUE...
# The program finds the values in Arg. They come as input, and the program in a
# file, so that both may be of any size and neither shows in ps.
compute() {
	awk_prelude
	printf '%s\n' "$r" "$library_awk" "$1" >"$work/expression.awk" || raise "cannot write to $work" || return
	shift
	for r; do
		case $r in *"$NOT_TEXT"*) raise 'a run-time value must be text, and this one has binary data' || return ;; esac
	done
	r=$(printf '%s\377' "$@" | filter_output=$work/filtered awk -f "$work/expression.awk" 2>"$work/why") ||
		raise "$(head -c 2000 "$work/why")" || return
	r=${r%.}
}

# What a loop's rounds need is computed before the first. $NOT_TEXT parts their rows, and $CELL a row's cells.
CELL=$(printf '\376')

# next_round ROW INDEX_VARIABLE CELL_VARIABLE...
# Is false for the rounds that a resumed run skips.
next_round() {
	local index="$2" variables
	IFS=' '
	r=$1
	shift 2
	variables=$*
	IFS=$CELL
	# shellcheck disable=SC2086
	set -- $r
	IFS=" 	$NL"
	local round="$1"
	for r in $variables; do
		shift
		[ "$1" = ^ ] || store "$r" "$1"
	done
	[ -z "$seeking" ] || eval "[ \"\$$index\" = $round ]" || return #if stop_here
	store "$index" "$round"
}

# from_cell CELL
# An error counts only here, where its value is needed.
from_cell() {
	r=${1#?}
	case $1 in =*) ;; *) raise "$r" ;; esac
}

# join_json [|{ TEXT TEXT
# Is false unless both are lists, or both dicts, and start with no space, after which one could be empty.
join_json() {
	for r in "$2" "$3"; do
		case $r in ?[[:space:]]*) return 1 ;; "$1"*']' | "$1"*'}') ;; *) return 1 ;; esac
	done
	case $2 in ??) r=$3 && return ;; esac
	case $3 in ??) r=$2 ;; *) r=${2%?},${3#?} ;; esac
}
