# shellcheck shell=sh
# Python's arithmetic, on integers small enough that no sum of two overflows.

INT_LIMIT=4611686018427387904

in_range() {
	for r; do
		[ "$r" -lt "$INT_LIMIT" ] && [ "$r" -gt "-$INT_LIMIT" ] || raise 'a run-time integer must be smaller than 2**62' || return
	done
}

add() {
	in_range "$1" "$2" && in_range $(($1 + $2))
}

subtract() {
	in_range "$1" "$2" && in_range $(($1 - $2))
}

multiply() {
	in_range "$1" "$2" || return
	[ "$2" = 0 ] || [ "${1#-}" -le $((INT_LIMIT / ${2#-})) ] || in_range "$INT_LIMIT" || return
	in_range $(($1 * $2))
}

# The result has the divisor's sign.
modulo() {
	in_range "$1" "$2" || return
	[ "$2" != 0 ] || raise 'division by zero' || return
	r=$((($1 % $2 + $2) % $2))
}

floor_divide() {
	modulo "$1" "$2" && r=$((($1 - r) / $2))
}

# to_int TEXT FALLBACK
to_int() {
	case $1 in
	'' | *[!0-9]* | 0?* | ???????????????????*) ;;
	*) r=$1 && return ;;
	esac
	in_awk to_int '
		gsub("^(" space ")+|(" space ")+$", "", s)
		digits = "[0-9]+(_[0-9]+)*"
		if (s ~ "^[-+]?" digits "$") {
			out = s ~ /^-/ ? "-" : ""
			gsub(/[-+_]/, "", s); sub(/^0+/, "", s)
			out = s == "" ? 0 : out s
			if (length(s) > 19 || length(s) == 19 && s >= a[3]) refuse("a run-time integer must be smaller than 2**62")
		} else if (s ~ "^[-+]?(" digits "[.]?|(" digits ")?[.]" digits ")([eE][-+]?" digits ")?$") {
			gsub(/_/, "", s)
			if (s * s >= a[3] * a[3]) refuse("a run-time integer must be smaller than 2**62")
			out = int(s) ? sprintf("%.0f", int(s)) : 0
		} else if (s ~ "^[-+._eE0-9\200-\367]*$" && s ~ "[\331-\360]") refuse("the node cannot tell digits that are not ASCII from letters")
		else out = a[2]' "$1" "$2" "$INT_LIMIT"
}

# version_order A B
# A version is runs of digits, of small letters and of anything else, less its dots.
version_order() {
	in_awk version_order '
		for (side = 1; side <= 2; side++) {
			if (a[side] == "") refuse("a version cannot be empty")
			for (s = a[side]; match(s, /^([0-9]+|[a-z]+|[.]|[^0-9a-z.]+)/); s = substr(s, RLENGTH + 1))
				if (s !~ /^[.]/) part[side, ++count[side]] = substr(s, 1, RLENGTH)
		}
		for (i = 1; i <= count[1] && i <= count[2] && !out; i++) {
			x = part[1, i]; y = part[2, i]
			if ((x ~ /^[0-9]/) != (y ~ /^[0-9]/)) refuse("cannot compare the versions " a[1] " and " a[2])
			if (x ~ /^[0-9]/) { sub(/^0+/, "", x); sub(/^0+/, "", y); out = length(x) - length(y) }
			if (!out) out = (x > y) - (x < y)
		}
		if (!out) out = count[1] - count[2]
		out = (out > 0) - (out < 0)' "$1" "$2"
}
