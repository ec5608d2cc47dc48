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

# list_sum LIST
list_sum() {
	local IFS="$US" item
	r=0
	for item in $1; do add "$r" "$item" || return; done
}

# list_sort LIST KEYS NUMERIC DESCENDING
# Items with equal keys keep their order.
list_sort() {
	in_awk list_sort '
		count = split(a[2], key, "\037") - 1
		split(s, item, "\037")
		for (i = 1; i <= count; i++) {
			if (a[3] && length(key[i]) > 15) refuse("the node cannot sort an integer as large as " key[i])
			key[i] = a[3] ? key[i] + 0 : "k" key[i]
			order[i] = i
		}
		for (gap = int(count / 2); gap; gap = int(gap / 2)) for (i = gap + 1; i <= count; i++) for (j = i; j > gap; j -= gap) {
			p = order[j - gap]; q = order[j]
			if (key[p] == key[q] ? p < q : (key[p] < key[q]) == (a[4] == "")) break
			order[j - gap] = q; order[j] = p
		}
		for (i = 1; i <= count; i++) out = out item[order[i]] "\037"' "$@"
}
