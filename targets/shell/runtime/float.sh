# shellcheck shell=sh
# Python's floats, which are awk's numbers too. One is held as decimal text
# that reads back exactly, and is always finite.

# with_floats NAME STATEMENTS A [B]
# Runs awk statements that find the numbers in x and y, and leave the answer in x.
with_floats() {
	in_awk "$1" '
		for (i in a) if (a[i] ~ /^-?[0-9]+$/ && a[i] * a[i] > 8e31) refuse("the integer " a[i] " is too large to be a float on the node")
		x = a[1] * 1; y = a[2] * 1
		'"$2"'
		if ((out = sprintf("%.17e", x)) ~ /[nN]/) refuse("a run-time float must be finite")' "$3" "${4-}"
}

float_add() {
	with_floats float_add 'x += y' "$@"
}

float_subtract() {
	with_floats float_subtract 'x -= y' "$@"
}

float_multiply() {
	with_floats float_multiply 'x *= y' "$@"
}

float_divide() {
	with_floats float_divide 'if (y == 0) refuse("division by zero"); x /= y' "$@"
}

# float_round FLOAT PLACES
float_round() {
	with_floats float_round 'x = sprintf("%." y "f", x) * 1' "$@"
}

float_floor() {
	with_floats float_floor 'y = sprintf("%.0f", x) * 1; x = y - (y > x); if (x == 0) x = 0' "$1"
}

float_order() {
	with_floats float_order 'x = (x > y) - (x < y)' "$@" && r=${r%%.*}
}

float_to_int() {
	with_floats float_to_int '' "$1" && to_int "$r" 0
}

# The fewest places that read back as the same number. Python uses an exponent outside this range.
float_text() {
	with_floats float_text '' "$1" && in_awk float_places '
		x = s * 1; size = x < 0 ? -x : x
		if (size >= 1e16 || size && size < 1e-4) refuse("the node cannot print a float as large or as small as " s)
		for (i = 1; i < 22 && (out = sprintf("%." i "f", x)) * 1 != x; i++) continue
		if (!size) out = s ~ /^-/ ? "-0.0" : "0.0"' "$r"
}

# to_float TEXT FALLBACK
to_float() {
	in_awk to_float '
		gsub("^(" space ")+|(" space ")+$", "", s)
		digits = "[0-9]+(_[0-9]+)*"
		if (s ~ "^[-+]?(" digits "[.]?|(" digits ")?[.]" digits ")([eE][-+]?" digits ")?$") {
			sign = s ~ /^-/ ? "-" : ""
			gsub(/_/, "", s); sub(/^[-+]?0*/, "", s)
			out = sprintf("%.17e", (sign (s ~ /^[1-9]/ ? "" : 0) s) * 1)
		} else if (tolower(s) ~ /^[-+]?(nan|inf|infinity)$/) out = "nan"
		else if (s ~ "^[-+._eE0-9\200-\367]*$" && s ~ "[\331-\360]") refuse("the node cannot tell digits that are not ASCII from letters")
		else out = a[2]
		if (out ~ /[nN]/) refuse("a run-time float must be finite")' "$@"
}
