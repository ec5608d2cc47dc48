# Python's replacements, on top of the matcher.

function groupNumber(program, key,   name, number) {
	for (number = groupNames(program, name); number >= 0; number--)
		if (key ~ /^[0-9]+$/ ? key + 0 == number : key == name[number + 1] "")
			return number
	fail("the replacement refers to a group that the regular expression lacks")
}

# template cuts a replacement into pieces: a text, and a group after each but the last.
function template(program, text,   at, escape, code) {
	Piece[Pieces = 1] = ""
	for (; (at = index(text, "\\")); text = substr(text, length(escape) + 1)) {
		Piece[Pieces] = Piece[Pieces] substr(text, 1, at - 1)
		text = substr(text, at + 1)
		escape = substr(text, 1, match(text, /^(g<[^>]+>|0[0-7]?[0-7]?|[0-7][0-7][0-7]|[1-9][0-9]?)/) ? RLENGTH : 1)
		if (escape ~ /^(g<|[1-9][0-9]?$)/) {
			Reference[Pieces] = groupNumber(program, escape ~ /^g/ ? substr(escape, 3, length(escape) - 3) : escape)
			Piece[++Pieces] = ""
		} else if (escape ~ /^[0-3]/ && (code = octal(escape)))
			Piece[Pieces] = Piece[Pieces] (code < 128 ? sprintf("%c", code) : sprintf("%c%c", 192 + int(code / 64), 128 + code % 64))
		else if (escape != "" && (code = index("abtnvfr", escape)))
			Piece[Pieces] = Piece[Pieces] sprintf("%c", code + 6)
		else if (escape ~ /^[^0-9A-Za-z]/)
			Piece[Pieces] = Piece[Pieces] (escape == "\\" ? "" : "\\") escape
		else
			fail("the replacement has a bad escape")
	}
	Piece[Pieces] = Piece[Pieces] text
}

# expand returns the template, filled from the last match.
function expand(   text, i) {
	for (i = 1; i < Pieces; i++)
		text = text Piece[i] group(Reference[i])
	return text Piece[Pieces]
}

# substitute is re.sub. It leaves the number of matches in Replaced.
function substitute(program, replacement, text, limit,   result, done, found, heap, heaps) {
	template(program, replacement)
	Replaced = 0
	done = 1
	for (found = matchesProgram(program, text); found; found = ++Replaced != limit + 0 && findNext(program)) {
		# To go on adding to one text would take quadratic time.
		if (length(result = result subjectBetween(done, Register[-1]) expand()) > 1024) {
			heap[++heaps] = result
			result = ""
		}
		done = Register[0]
	}
	heap[++heaps] = result subjectBetween(done, Size + 1)
	return joinHeaps(heap, 1, heaps)
}

function joinHeaps(heap, from, to,   middle) {
	if (from == to)
		return heap[from]
	middle = int((from + to) / 2)
	return joinHeaps(heap, from, middle) joinHeaps(heap, middle + 1, to)
}
