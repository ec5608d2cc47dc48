# shellcheck shell=sh
# The shell has no arrays, so an action takes or gives a list of words as one string, in which $US follows each.

US=$(printf '\037')

CR=$(printf '\r')

NL='
'

# Refuses text that would fall apart in a list.
fits_list() {
	case $1 in *"$US"*) raise 'an argument in a list cannot hold the control character U+001F' ;; esac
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
