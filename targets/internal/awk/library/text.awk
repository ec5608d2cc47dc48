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

function textLength(text,   size, at, window) {
	if (isASCII(text))
		return length(text)
	for (at = 1; (window = substr(text, at, 4096)) != ""; at += 4096)
		size += gsub(/[^\200-\277]/, "", window)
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
function putParts(text, separator, mark,   parts, size, i, taken, rest, at) {
	if (length(separator) == 1 && separator != " " && text != "") {
		size = split(text, parts, separator "")
		for (i = 1; i <= size; i++)
			Stack[++Height] = mark parts[i]
		return
	}
	for (size = length(text); taken < size; taken += i) {
		rest = rest substr(text, taken + 1, i = 8192 + length(rest))
		for (; (at = index(rest, separator)); rest = substr(rest, at + length(separator)))
			Stack[++Height] = mark substr(rest, 1, at - 1)
	}
	put(mark rest)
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
	for (i = 0; i < Count[list]; i++)
		Stack[++Height] = substr(Cell[Start[list] + i], 2)
	return closeText(base, separator)
}

# changeCase knows ASCII, Latin-1, and the symbols and the scripts of East Asia, which have no case.
function changeCase(text, up,   rest, i) {
	if (!isASCII(text)) {
		rest = text
		gsub(/\300\200|\302[^\265]|\303[^\277]|\342[\200-\203\206-\221\224-\257].|[\343-\351\353-\355]..|\360\237../, "", rest)
		if (rest ~ /[\200-\367]/)
			raise("the node cannot change the case of letters beyond Latin-1")
		if (up)
			gsub(/\303\237/, "SS", text)
		for (i = 128; i < 159; i++)
			if (i != 151)
				text = replaced(text, sprintf("\303%c", up ? i + 32 : i), sprintf("\303%c", up ? i : i + 32))
	}
	return up ? toupper(text) : tolower(text)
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
