# Python's ways to encode, quote and match text.

function base64Encoded(text) {
	checkText(text)
	return replaced(filtered("base64", text), "\n", "")
}

# Characters that are not of the alphabet are ignored, as in Python.
function base64Decoded(text) {
	text = unified(text, "[^A-Za-z0-9+/=]", "")
	if (length(text) % 4 || text ~ /=[^=]|===/)
		raise("the text is not valid base64")
	return filtered("base64 -d", text)
}

function digestOf(algorithm, text) {
	checkText(text)
	text = filtered(algorithm "sum", text)
	return substr(text, 1, index(text, " ") - 1)
}

function shellQuoted(text) {
	return text ~ /^[A-Za-z0-9_@%+=:,.\/-]+$/ ? text : "\047" replaced(text, "\047", "\047\"\047\"\047") "\047"
}

function shellWords(text,   bytes, size, i, c, quote, base, inner) {
	size = split(text, bytes, "")
	inner = base = Height + 0
	for (i = 1; i <= size; i++) {
		if (!quote && index(" \t\r\n", c = bytes[i] "")) {
			if (Height > inner)
				put(closeText(inner++, ""))
			continue
		}
		if (Height == inner)
			put("s")
		if ((c = bytes[i] "") == "\\" && quote != "\047") {
			if (++i > size)
				raise("the command ends in a backslash")
			put((quote && bytes[i] != quote && bytes[i] != "\\" ? "\\" : "") bytes[i])
		} else if (quote ? c == quote : c == "\"" || c == "\047")
			quote = quote ? "" : c
		else
			put(c)
	}
	if (quote)
		raise("the command has no closing quotation")
	if (Height > inner)
		put(closeText(inner, ""))
	return closeList(base)
}

function regexEscaped(text,   base, i) {
	base = Height
	putLetters(text, "")
	for (i = base + 1; i <= Height; i++)
		if (index("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", Stack[i]))
			Stack[i] = "\\" Stack[i]
	return closeText(base, "")
}

# regexMatches lists the first match, or all, each followed by its groups.
function regexMatches(program, text, all,   base, found, groups, names, i) {
	base = Height
	Retries = 0
	if (Error == "" && (found = matchesProgram(program, text)))
		groups = groupNames(program, names)
	for (; found; found = all && findNext(program))
		for (i = 0; i <= groups; i++)
			put("s" group(i))
	return closeList(base)
}

function regexReplaced(program, replacement, text, limit) {
	Retries = 0
	return Error == "" ? substitute(program, replacement, text, limit) "" : ""
}

BEGIN {
	for (Code = 1; Code < 256; Code++)
		ByteCodes[sprintf("%c", Code)] = Code
}

function codeOf(letter,   size, code, i) {
	code = ByteCodes[substr(letter, 1, 1)]
	if ((size = length(letter)) > 1)
		code %= size == 2 ? 32 : size == 3 ? 16 : 8
	for (i = 2; i <= size; i++)
		code = code * 64 + ByteCodes[substr(letter, i, 1)] % 64
	return code
}

function letterOf(code) {
	if (code && code < 128)
		return sprintf("%c", code)
	if (code < 2048)
		return sprintf("%c%c", 192 + int(code / 64), 128 + code % 64)
	if (code < 65536)
		return sprintf("%c%c%c", 224 + int(code / 4096), 128 + int(code / 64) % 64, 128 + code % 64)
	return sprintf("%c%c%c%c", 240 + int(code / 262144), 128 + int(code / 4096) % 64, 128 + int(code / 64) % 64, 128 + code % 64)
}

function hexValue(digits,   value, i) {
	for (i = 1; i <= length(digits); i++)
		value = value * 16 + index("123456789abcdef", tolower(substr(digits, i, 1)))
	return value
}

function checkUTF8(text,   chunks, i) {
	if (!isASCII(text))
		for (i = cutUp(text, chunks); i; i--)
			if (!isASCII(chunks[i]) && gsub(Wide, "", chunks[i]) >= 0 && !isASCII(chunks[i]))
				return raise("the text is not UTF-8")
}
