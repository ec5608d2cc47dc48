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

# draw COUNT
# Gives one of so many numbers from 0. It takes 60 of a UUID's random bits, and again where those would favour the low numbers.
draw() {
	while :; do
		read -r r </proc/sys/kernel/random/uuid || die 'the kernel gives no random numbers: is /proc mounted?'
		r=$((0x${r%"${r#???}"}${r##*-}))
		[ "$r" -ge $(((1 << 60) / $1 * $1)) ] || break
	done
	r=$((r % $1))
}

# is_plain_int TEXT
# Is true of a text that is its own integer, with no need to ask awk.
is_plain_int() {
	case $1 in '' | *[!0-9]* | 0?* | ???????????????????*) return 1 ;; esac
}
