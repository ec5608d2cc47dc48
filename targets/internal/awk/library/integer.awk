# Python's integers. One of up to 15 digits is a number, and a longer one is its decimal text.

function isLong(n) {
	return n + 0 >= 1e15 || n + 0 <= -1e15
}

# readInt takes digits with no zero before them.
function readInt(text) {
	return isLong(text) ? text "" : text + 0
}

function intText(n) {
	return isLong(n) ? n : n ? sprintf("%.0f", n) : "0"
}

function isBelow(a, b) {
	if (a + 0 != b + 0 || !isLong(a))
		return a + 0 < b + 0
	if (length(a) != length(b))
		return (length(a) < length(b)) == (a !~ /^-/)
	return a ~ /^-/ ? b "" < a "" : a "" < b ""
}

function plus(a, b) {
	return isLong(a) || isLong(b) || isLong(a + b) ? longSum(intText(a), intText(b), 1) : a + b
}

function minus(a, b) {
	return plus(a, isLong(b) ? (b ~ /^-/ ? substr(b, 2) : "-" b) : -b)
}

function times(a, b,   product, i) {
	if (!isLong(a) && !isLong(b) && !isLong(a * b))
		return a * b
	b = intText(b)
	product = 0
	for (i = 1 + (b ~ /^-/); i <= length(b); i++)
		product = longSum(intText(product) (product ? "0" : ""), intText(a), substr(b, i, 1) * (b ~ /^-/ ? -1 : 1))
	return product
}

# longSum returns a + b * factor, for two texts and a factor of one digit.
function longSum(a, b, factor,   aSign, bSign, sign, i, digit, carry, digits) {
	aSign = sub(/^-/, "", a) ? -1 : 1
	bSign = sub(/^-/, "", b) ? -factor : factor
	# A sum that ends with a borrow is negative, and is done again with both signs turned.
	for (sign = 1; sign == 1 || carry < 0; sign -= 2) {
		digits = ""
		carry = 0
		for (i = 0; i <= length(a) || i <= length(b); i++) {
			carry += sign * (aSign * digitAt(a, i) + bSign * digitAt(b, i))
			digit = (carry % 10 + 10) % 10
			digits = digit digits
			carry = (carry - digit) / 10
		}
	}
	sub(/^0+/, "", digits)
	return readInt((sign < -1 ? "-" : "") digits)
}

function digitAt(digits, place) {
	return place < length(digits) ? substr(digits, length(digits) - place, 1) + 0 : 0
}

# floorQuotient also sets Remainder, which has the divisor's sign.
function floorQuotient(a, b,   size, quotient, i) {
	Remainder = quotient = 0
	if (b == 0)
		return raise("division by zero") + 0
	if (!isLong(a) && !isLong(b)) {
		Remainder = (a % b + b) % b
		return (a - Remainder) / b
	}
	size = b + 0 < 0 ? minus(0, b) : b
	a = intText(a)
	for (i = 1 + (a ~ /^-/); i <= length(a); i++) {
		quotient = times(quotient, 10)
		for (Remainder = plus(times(Remainder, 10), substr(a, i, 1) + 0); !isBelow(Remainder, size); Remainder = minus(Remainder, size))
			quotient = plus(quotient, 1)
	}
	if ((a ~ /^-/) != (b + 0 < 0)) {
		quotient = minus(-(Remainder != 0), quotient)
		Remainder = Remainder == 0 ? 0 : minus(size, Remainder)
	}
	if (b + 0 < 0)
		Remainder = minus(0, Remainder)
	return quotient
}

# exactQuotient is a / b. Long integers would be rounded twice if they were made floats first.
function exactQuotient(a, b,   sign, zeros, digits) {
	if (!isLong(a) && !isLong(b) || a == 0 || b == 0)
		return floatQuotient(a + 0, b + 0)
	a = intText(a)
	b = intText(b)
	sign = sub(/^-/, "", a) == sub(/^-/, "", b) ? "" : "-"
	for (zeros = "0"; length(zeros) < length(b) + 40; )
		zeros = zeros zeros
	digits = intText(floorQuotient(a zeros, readInt(b)))
	return decimal(sign digits (Remainder != 0) "e-" (length(zeros) + 1))
}

function floorRemainder(a, b) {
	floorQuotient(a, b)
	return Remainder
}

function hexText(n,   sign, digits) {
	if (n + 0 < 0) {
		sign = "-"
		n = minus(0, n)
	}
	do {
		n = floorQuotient(n, 16)
		digits = substr("0123456789abcdef", Remainder + 1, 1) digits
	} while (n != 0)
	return sign digits
}

# textToInt is Jinja's filter int.
function textToInt(text, fallback,   sign) {
	if (text !~ /^[-+]?[0-9]+$/ && (text = numeral(text)) !~ /^[-+]?[0-9]+$/)
		return text ~ /[0-9]/ ? floatToInt(decimal(text)) : fallback
	sign = text ~ /^-/ ? "-" : ""
	sub(/^[-+]?0*/, "", text)
	return readInt(sign text)
}

function intOf(v, fallback) {
	if (v ~ /^s/)
		return textToInt(substr(v, 2), fallback)
	if (v ~ /^f/)
		return v == "fnan" ? fallback : floatToInt(asFloat(v))
	return usable(v) ~ /^[ib]/ ? asInt(v) : fallback
}

# A version is runs of digits, of small letters and of anything else, less its dots.
function versionOrder(a, b,   mine, theirs, size, theirSize, i, x, y, order) {
	size = versionParts(a, mine)
	theirSize = versionParts(b, theirs)
	for (i = 1; i <= size && i <= theirSize && !order; i++) {
		x = mine[i]
		y = theirs[i]
		if ((x ~ /^[0-9]/) != (y ~ /^[0-9]/))
			raise("cannot compare the versions " a " and " b)
		if (x ~ /^[0-9]/) {
			sub(/^0+/, "", x)
			sub(/^0+/, "", y)
			order = length(x) - length(y)
		}
		if (!order)
			order = (x "" > y "") - (x "" < y "")
	}
	if (!order)
		order = size - theirSize
	return (order > 0) - (order < 0)
}

function versionParts(text, parts,   size) {
	if (text == "")
		raise("a version cannot be empty")
	for (; match(text, /^([0-9]+|[a-z]+|[.]|[^0-9a-z.]+)/); text = substr(text, RLENGTH + 1))
		if (text !~ /^[.]/)
			parts[++size] = substr(text, 1, RLENGTH)
	return size + 0
}
