# Operators on values whose types only the node knows.

function operated(operator, a, b) {
	if (a ~ /^[ib]/ && b ~ /^[ib]/ && operator != "/" && !(operator == "**" && b ~ /-/))
		return fromInt(onInts(operator, asInt(a), asInt(b)))
	if (a ~ /^[ib]/ && b ~ /^[ib]/ && operator == "/")
		return fromFloat(exactQuotient(asInt(a), asInt(b)))
	if (a ~ /^[ibf]/ && b ~ /^[ibf]/)
		return fromFloat(finite(onFloats(operator, asFloat(a), asFloat(b))))
	if (operator == "+" && a ~ /^[slt]/ && substr(a, 1, 1) == substr(b, 1, 1))
		return a ~ /^s/ ? a substr(b, 2) : joined(a, b)
	if (operator == "*" && a ~ /^[slt]/ && b ~ /^[ib]/)
		return repeated(a, asInt(b))
	if (operator == "*" && b ~ /^[slt]/ && a ~ /^[ib]/)
		return repeated(b, asInt(a))
	if (operator == "%" && a ~ /^s/)
		raise("the node cannot use % on a format that it has computed")
	raise(operator " cannot be used between " kindOf(a) " and " kindOf(b))
}

function onInts(operator, a, b,   power) {
	if (operator != "**")
		return operator == "+" ? plus(a, b) : operator == "-" ? minus(a, b) : operator == "*" ? times(a, b) : operator == "%" ? floorRemainder(a, b) : floorQuotient(a, b)
	if (b + 0 > 1024)
		return raise("the node cannot raise to a power above 1024") + 0
	for (power = 1; b > 0; b--)
		power = times(power, a)
	return power
}

function onFloats(operator, x, y,   rest, whole) {
	if (operator == "**")
		return x == 0 && y < 0 || x < 0 && y != floatFloor(y) ? raise("the result of ** is no real number") + 0 : x ^ y
	if (operator != "//" && operator != "%")
		return operator == "+" ? x + y : operator == "-" ? x - y : operator == "*" ? x * y : floatQuotient(x, y)
	if (y == 0)
		return raise("division by zero") + 0
	whole = floatRound((x - (rest = floatRest(x, y))) / y, 0)
	if (rest != 0 && (rest < 0) != (y < 0)) {
		rest += y
		whole--
	}
	return operator == "%" ? (rest ? rest : y * 0) : whole ? whole : x / y * 0
}

# floatRest is C's fmod, which the % of BusyBox is not.
function floatRest(x, y,   size, part) {
	size = x < 0 ? -x : x
	for (part = y = y < 0 ? -y : y; part * 2 <= size; part *= 2)
		continue
	for (; part >= y; part /= 2)
		if (size >= part)
			size -= part
	return x < 0 ? -size : size
}

function repeated(v, count,   base) {
	if (count * (v ~ /^s/ ? length(v) : countOf(v) + 1) > MaxBytes)
		return raise("the repeated value is too large")
	for (base = Height; count > 0; count--)
		if (v ~ /^s/)
			put(substr(v, 2))
		else
			putCells(v)
	return v ~ /^s/ ? "s" closeText(base, "") : closeAs(substr(v, 1, 1), base)
}

# Python makes up for what adding floats rounds away.
function sumOf(list, total,   i, v, x, y, lost) {
	if (total ~ /^s/)
		raise("strings cannot be summed")
	for (i = 0; i < countOf(list); i++) {
		if ((v = itemAt(list, i)) ~ /^[ibf]/ && total ~ /^f/) {
			x = asFloat(total)
			y = asFloat(v)
			lost += (x < 0 ? -x : x) < (y < 0 ? -y : y) ? y - (x + y) + x : x - (x + y) + y
		}
		total = operated("+", total, v)
	}
	return lost ? fromFloat(asFloat(total) + lost) : total
}
