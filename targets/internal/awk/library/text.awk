# Python's operations on strings. awk sees bytes of UTF-8.
#
# In BusyBox a search or a substr takes as long as the whole text, so none is repeated on a long one.

function holdsText(text, part) {
	return part == "" || index(text, part) > 0
}

function hasPrefix(text, part) {
	return substr(text, 1, length(part)) == part ""
}

function hasSuffix(text, part) {
	return length(text) >= length(part) && substr(text, length(text) - length(part) + 1) == part ""
}

function isASCII(text) {
	return text !~ /[\200-\377]/
}

# putLetters stacks each character, after a mark.
function putLetters(text, mark,   bytes, size, i) {
	size = split(text, bytes, "")
	for (i = 1; i <= size; i++)
		if (i > 1 && bytes[i] ~ /[\200-\277]/)
			Stack[Height] = Stack[Height] bytes[i]
		else
			Stack[++Height] = mark bytes[i]
}

# cutUp adds a text to chunks, in short parts that end with whole characters, and returns their number.
function cutUp(text, chunks, count,   half) {
	if ((half = int(length(text) / 2)) < 1024) {
		chunks[++count] = text
		return count
	}
	if (match(substr(text, half + 1, 3), /^[\200-\277]+/))
		half += RLENGTH
	count = cutUp(substr(text, 1, half), chunks, count)
	return cutUp(substr(text, half + 1), chunks, count)
}

function textLength(text,   size, chunks, i) {
	size = length(text)
	if (!isASCII(text))
		for (i = cutUp(text, chunks); i; i--)
			size -= gsub(/[\200-\277]/, "", chunks[i])
	return size
}

function textFind(text, part) {
	return part == "" ? 0 : index(text, part) ? textLength(substr(text, 1, index(text, part) - 1)) : -1
}

function substring(text, from, to,   size, base, i) {
	size = textLength(text)
	from = from + 0 < 0 ? (from + size < 0 ? 0 : from + size) : from + 0
	to = to + 0 < 0 ? to + size : to + 0 > size ? size : to + 0
	if (from >= to || size == length(text))
		return from < to ? substr(text, from + 1, to - from) : ""
	base = Height + 0
	putLetters(text, "")
	Height = base + to
	text = closeText(base + from, "")
	Height = base
	return text
}

# putParts stacks what stands between the separators, each part after a mark.
function putParts(text, separator, mark,   parts, size, i, done, rest, at) {
	if (length(separator) == 1 && separator != " " && text != "") {
		size = split(text, parts, separator "")
		for (i = 1; i <= size; i++)
			Stack[++Height] = mark parts[i]
		return
	}
	size = cutUp(text, parts)
	done = Height + 0
	for (i = 1; i <= size; i++) {
		for (rest = rest parts[i]; (at = index(rest, separator)); rest = substr(rest, at + length(separator))) {
			put(substr(rest, 1, at - 1))
			put(mark closeText(done++, ""))
		}
		# A separator may begin in what is left.
		at = i == size ? length(rest) : length(rest) > length(separator) ? length(rest) - length(separator) : 0
		put(substr(rest, 1, at))
		rest = substr(rest, at + 1)
	}
	put(mark closeText(done, ""))
}

function replaced(text, old, new,   base) {
	if (!holdsText(text, old))
		return text
	base = Height
	if (old != "")
		putParts(text, old, "")
	else {
		put("")
		putLetters(text, "")
		put("")
	}
	return closeText(base, new)
}

function splitAt(text, separator,   base) {
	base = Height
	if (separator == "")
		raise("empty separator")
	else
		putParts(text, separator, "s")
	return closeList(base)
}

# unified puts one character in the place of each that a pattern matches.
function unified(text, pattern, new) {
	while (match(text, pattern))
		text = replaced(text, substr(text, RSTART, RLENGTH), new)
	return text
}

function splitFields(text,   fields, size, i, base) {
	if (text ~ /[\013-\015\034-\037\302\341-\343]/)
		text = unified(text, "[\013-\015\034-\037]|\302[\205\240]|\341\232\200|\342\200[\200-\212\250\251\257]|\342\201\237|\343\200\200", " ")
	size = split(text, fields, " ")
	base = Height
	for (i = 1; i <= size; i++)
		put("s" fields[i])
	return closeList(base)
}

function firstFields(text, limit,   base) {
	for (base = Height; sub("^" Space "+", "", text) >= 0 && text != ""; text = substr(text, RSTART)) {
		if (Height - base == limit || !match(text, Space)) {
			put("s" text)
			break
		}
		put("s" substr(text, 1, RSTART - 1))
	}
	return closeList(base)
}

function splitLines(text,   base) {
	if (text ~ /[\013-\015\034-\036\302\342]/)
		text = unified(replaced(text, "\r\n", "\n"), "[\013-\015\034-\036]|\302\205|\342\200[\250\251]", "\n")
	base = Height
	putParts(text, "\n", "s")
	Height -= Stack[Height] == "s"
	return closeList(base)
}

function joinTexts(list, separator,   base, i) {
	base = Height
	for (i = 0; i < countOf(list); i++)
		Stack[++Height] = substr(itemAt(list, i), 2)
	return closeText(base, separator)
}

function changeCase(text, up,   chunks, count, i, base, at) {
	if (!isASCII(text)) {
		count = cutUp(text, chunks)
		base = Height + 0
		for (i = 1; i <= count; i++)
			if (isASCII(chunks[i]))
				put(chunks[i])
			else {
				putLetters(chunks[i], "")
				for (at = base + i; at <= Height; at++)
					if (length(Stack[at]) > 1)
						Stack[at] = recased(Stack[at], up)
				put(closeText(base + i - 1, ""))
			}
		text = closeText(base, "")
	}
	return up ? toupper(text) : tolower(text)
}

# Each range has its first and last capital, and how far on the small letters are. With 1 the two
# alternate, and with 0 the range has no case. That covers most Latin, Greek and Cyrillic.
BEGIN {
	CaseNumbers = split("192 214 32 216 222 32 256 302 1 306 310 1 313 327 1 330 374 1 376 376 -121 377 381 1 416 420 1 431 431 1 504 542 1 " \
		"902 902 38 904 906 37 908 908 64 910 911 63 913 929 32 932 939 32 1024 1039 80 1040 1071 32 1120 1152 1 1162 1214 1 1232 1326 1 " \
		"7680 7828 1 7840 7934 1 0 180 0 182 191 0 215 215 0 247 247 0 688 836 0 1424 4255 0 4352 5023 0 5120 7295 0 8192 8485 0 " \
		"8592 9397 0 9450 11263 0 11776 42559 0 44032 64255 0 64285 65312 0 65371 66559 0 126976 1114111 0", CaseRanges, " ")
	Recased["\303\237", 0] = "\303\237"
	Recased["\303\237", 1] = "SS"
	Recased["\317\202", 0] = "\317\202"
	Recased["\317\203", 0] = "\317\203"
	Recased["\317\202", 1] = Recased["\317\203", 1] = Recased["\316\243", 1] = "\316\243"
}

function recased(letter, up,   code, i, step, capital) {
	if ((letter, up) in Recased)
		return Recased[letter, up]
	code = codeOf(letter)
	for (i = 1; i < CaseNumbers; i += 3) {
		step = CaseRanges[i + 2] + 0
		capital = step == 1 ? code - (code + CaseRanges[i]) % 2 : code >= CaseRanges[i] + 0 && code <= CaseRanges[i + 1] + 0 ? code : code - step
		if (capital >= CaseRanges[i] + 0 && capital <= CaseRanges[i + 1] + 0)
			return Recased[letter, up] = step ? letterOf(up ? capital : capital + step) : letter
	}
	raise("the node cannot change the case of the letter " letter)
}

function trimLeft(text, letters,   at, head) {
	for (at = 1; match(head = substr(text, at, 4), /^[^\200-\277][\200-\277]*/) && index(letters, substr(head, 1, RLENGTH)); at += RLENGTH)
		continue
	return substr(text, at)
}

function trimRight(text, letters,   size, last) {
	for (size = length(text); size; size -= RLENGTH) {
		last = substr(text, size > 4 ? size - 3 : 1, size > 4 ? 4 : size)
		if (!match(last, /[^\200-\277][\200-\277]*$/) || !index(letters, substr(last, RSTART)))
			break
	}
	return substr(text, 1, size)
}
