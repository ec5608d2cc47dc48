# shellcheck shell=sh
# A list is one string, in which $US follows each item.

US=$(printf '\037')

CR=$(printf '\r')

NL='
'

# Refuses text that would fall apart in a list.
fits_list() {
	case $1 in *"$US"*) raise 'an item of a run-time list cannot hold the control character U+001F' ;; esac
}

# push TEXT
push() {
	fits_list "$1" && r=$r$1$US
}

# list_of TEXT...
list_of() {
	local item
	r=
	for item; do push "$item" || return; done
}

# spread LIST COMMAND...
spread() {
	IFS=$US
	# shellcheck disable=SC2086
	set -- "$@" $1
	IFS=" 	$NL"
	shift
	"$@"
}

# list_count LIST
list_count() {
	local IFS="$US"
	# shellcheck disable=SC2086
	set -- $1
	r=$#
}

# list_item LIST INDEX
list_item() {
	local IFS="$US" index="$2"
	# shellcheck disable=SC2086
	set -- $1
	[ "$index" -ge 0 ] || index=$((index + $#))
	[ "$index" -ge 0 ] && [ "$index" -lt $# ] || raise "list index out of range: the list has $# items" || return
	shift "$index"
	r=$1
}

# list_join LIST SEPARATOR
list_join() {
	local IFS="$US" item separator=
	r=
	for item in $1; do r=$r$separator$item separator=$2; done
}

# list_has LIST TEXT
list_has() {
	! contains "$2" "$US" && contains "$US$1" "$US$2$US"
}
