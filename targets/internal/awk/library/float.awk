# Python's floats, which are awk's numbers too. Data may hold infinity and NaN, but nothing computes with them.

function finite(x) {
	return x > 1.7976931348623157e308 || x < -1.7976931348623157e308 ? notFinite() : x
}

function notFinite() {
	return raise("a run-time float must be finite") + 0
}

# decimal reads a number, and keeps BusyBox from taking it for octal.
function decimal(text,   sign) {
	sign = text ~ /^-/ ? "-" : ""
	sub(/^[-+]?0*/, "", text)
	return finite((sign (text ~ /^[1-9]/ ? "" : 0) text) * 1)
}

# numeral returns a number as Python reads it, without its spaces and underscores, or else nothing.
function numeral(text,   digits) {
	gsub("^" Space "+|" Space "+$", "", text)
	digits = "[0-9]+(_[0-9]+)*"
	if (text ~ "^[-+]?(" digits "[.]?|(" digits ")?[.]" digits ")([eE][-+]?" digits ")?$") {
		gsub(/_/, "", text)
		return text ""
	}
	if (text ~ /^[-+._eE0-9\200-\367]*$/ && text ~ /[\331-\360]/)
		raise("the node cannot tell digits that are not ASCII from letters")
	return tolower(text) ~ /^[-+]?(nan|inf|infinity)$/ ? "nan" : ""
}

# textToFloat is Jinja's filter float.
function textToFloat(text, fallback) {
	if ((text = numeral(text)) == "nan")
		raise("a run-time float must be finite")
	return text ~ /[0-9]/ ? decimal(text) : fallback
}

function floatOf(v, fallback) {
	return v ~ /^s/ ? textToFloat(substr(v, 2), fallback) : usable(v) ~ /^[ibf]/ ? asFloat(v) : fallback
}

function floatToInt(x) {
	return isLong(x) ? readInt(sprintf("%.0f", x)) : floatFloor(x < 0 ? -x : x) * (x < 0 ? -1 : 1)
}

function floatFloor(x,   nearest) {
	nearest = sprintf("%.0f", x) * 1
	nearest -= nearest > x
	return nearest ? nearest : 0
}

function floatRound(x, places) {
	return fixedText(x, places) * 1
}

function fixedText(x, places) {
	return sprintf("%." places "f", x)
}

function floatQuotient(x, y) {
	return y == 0 ? raise("division by zero") + 0 : finite(x / y)
}

function floatOrder(x, y) {
	return (x > y) - (x < y)
}

# floatText gives the fewest digits that read back as the same number.
function floatText(x,   places, text, power, digits) {
	for (places = 0; (text = sprintf("%." places "e", x)) * 1 != x && places < 16; places++)
		continue
	power = substr(text, index(text, "e") + 1)
	sub(/0/, power ~ /^.0/ ? "" : "0", power)
	if ((power += 0) < -4 || power > 15)
		return text
	return places > power ? sprintf("%." (places - power) "f", x) : sprintf("%.1f", x)
}

# floatRepr is floatText for a value, which need not be finite.
function floatRepr(v,   x) {
	if (v ~ /^f-?(inf|nan)$/)
		return substr(v, 2)
	x = substr(v, 2) * 1
	return x > 1.7976931348623157e308 ? "inf" : x < -1.7976931348623157e308 ? "-inf" : floatText(x)
}
