# Filters that read text as something else.

# intInBase is Jinja's filter int, which tries a decimal number where the base does not fit.
function intInBase(text, base, fallback,   digits, sign, n, i, digit) {
	digits = tolower(text)
	gsub("^" Space "+|" Space "+$", "", digits)
	sign = digits ~ /^-/ ? -1 : 1
	sub(/^[-+]/, "", digits)
	if (base == 2 && digits ~ /^0b/ || base == 8 && digits ~ /^0o/ || base == 16 && digits ~ /^0x/)
		sub(/^0._?/, "", digits)
	if (digits !~ /^[0-9a-z]+(_[0-9a-z]+)*$/)
		return intOfDecimal(text, fallback)
	gsub(/_/, "", digits)
	for (n = i = 0; i < length(digits); i++) {
		if ((digit = index("123456789abcdefghijklmnopqrstuvwxyz", substr(digits, i + 1, 1))) >= base)
			return intOfDecimal(text, fallback)
		n = plus(times(n, base), digit * sign)
	}
	return n
}

function intOfDecimal(text, fallback) {
	return (text = numeral(text)) ~ /[0-9]/ ? floatToInt(decimal(text)) : fallback
}

# uuidOf makes a UUID of version 5. The namespace is the compiler's own, and never data.
function uuidOf(space, text,   escapes, i, id) {
	checkText(text)
	for (i = 1; i < 32; i += 2)
		escapes = escapes sprintf("\\%03o", hexValue(substr(space, i, 2)))
	id = filtered("{ printf \047" escapes "\047; cat; } | sha1sum", text)
	return substr(id, 1, 8) "-" substr(id, 9, 4) "-5" substr(id, 14, 3) "-" substr("89ab", hexValue(substr(id, 17, 1)) % 4 + 1, 1) substr(id, 18, 3) "-" substr(id, 21, 12)
}

# plainPattern writes a dot as the byte that the matcher takes for any character.
function plainPattern(text,   i, signs) {
	signs = "\\^$*+?{}[]|()\375"
	for (i = 1; i <= length(signs); i++)
		if (index(text, substr(signs, i, 1)))
			raise("a run-time part of a regular expression can have no special character but the dot: pass it through regex_escape")
	return regexEscaped(replaced(text, ".", "\375"))
}

# normalPath keeps two slashes at the start, which POSIX lets mean something else than one.
function normalPath(path,   root, steps, count, i, base) {
	root = path ~ /^\/\/([^\/]|$)/ ? "//" : path ~ /^\// ? "/" : ""
	count = countOf(steps = splitAt(path, "/"))
	base = Height + 0
	for (i = 0; i < count; i++)
		if ((path = textAt(steps, i)) == ".." && Height > base && Stack[Height] != "..")
			Height--
		else if (path != "" && path != "." && (path != ".." || root == ""))
			put(path)
	return (path = root closeText(base, "/")) == "" ? "." : path
}
