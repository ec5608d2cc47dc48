# A backtracking matcher for what Portable.Program returns.
#
# A program is words: the groups' names, each followed by a comma, and then
# instructions. Each is a sign and operands. D is a distance in words, R a
# register, and a MOST of -1 has no limit.
#
#   =TEXT  ~TEXT           a literal, in which \ escapes; the same in any case
#   [LEAST,MOST,KINDS,LOW,HIGH...
#                          a greedy run from a set; KINDS has ^ to negate it, and d D w W
#   *...                   the same, and no match can begin inside the run if none begins with it
#   ^N                     an anchor: \A, \Z, $, then ^ and $ of a line
#   (R                     note the position: group G lies between registers 2G-1 and 2G
#   |D  <D  >D             go on, but on failure go to D; the other way round; go to D
#   {R                     begin a loop, with its count in R and its last position in R+1
#   +LEAST,MOST,R,D  -...  the head of a greedy or a lazy loop that ends at D
#   @0,D  &BACK,D  !BACK,D an atomic group, a lookaround, a negative one; each ends with )
#   #G,CASELESS  ?G,D      the text of a group again; go to D unless it has matched
#   .                      a match
#
# Positions count bytes from 1, so 0 means failure.

BEGIN {
	for (Top = 255; Top; Top--)
		Ord[sprintf("%c", Top)] = Top
	MaxRetries = 20000000
}

function compile(program,   rest, word, operand) {
	if (!(program in Entry)) {
		Entry[program] = Ops + 2
		for (rest = program; match(rest, /^([^ \\]|\\.)+/); rest = substr(rest, length(word) + 2)) {
			word = substr(rest, 1, RLENGTH)
			Op[++Ops] = substr(word, 1, 1)
			split(Operands[Ops] = substr(word, 2), operand, ",")
			X[Ops] = operand[1] + 0
			Y[Ops] = operand[2] + 0
			Z[Ops] = operand[3] + 0
			Exit[Ops] = operand[4] + 0
			if (Op[Ops] ~ /[=~]/)
				Operands[Ops] = unescape(Operands[Ops])
		}
	}
	return Entry[program]
}

# groupNames fills name, from 1 for the whole match, and returns the number of groups.
function groupNames(program, name) {
	return split(substr(program, 1, index(program, " ") - 1), name, ",") - 2
}

function unescape(text,   plain, at) {
	for (plain = ""; (at = index(text, "\\")); text = substr(text, at + 2))
		plain = plain substr(text, 1, at - 1) substr(text, at + 1, 1)
	return plain text
}

# The subject is kept in pages, since BusyBox measures a whole text to take a
# part of it. Each has 1,024 bytes and the next 64, and position 0 is a newline.
function subject(text) {
	Size = length(text)
	paginate("\n" text, 0, int((Size + 1) / 1024) + 1)
}

function paginate(text, page, pages,   half) {
	if (!(half = int(pages / 2)))
		return Page[page] = text
	paginate(substr(text, 1, half * 1024 + 64), page, half)
	paginate(substr(text, half * 1024 + 1), page + half, pages - half)
}

# bytesAt returns up to the end of the position's page.
function bytesAt(at, count) {
	return substr(Page[int(at / 1024)], at % 1024 + 1, count)
}

function subjectBetween(from, to,   middle) {
	if (to - from <= 1088 - from % 1024)
		return bytesAt(from, to - from)
	middle = int((from + to) / 2)
	return subjectBetween(from, middle) subjectBetween(middle, to)
}

# A byte that begins no valid sequence is a character of its own.
function first(text) {
	return substr(text, 1, match(text, "^" Wide) ? RLENGTH : 1)
}

function charAt(at,   byte) {
	return Ord[byte = substr(Page[int(at / 1024)], at % 1024 + 1, 1)] < 128 ? byte : first(bytesAt(at, 4))
}

function before(at,   size) {
	if (Ord[bytesAt(at - 1, 1)] > 127)
		for (size = 2; size < 5 && size < at; size++)
			if (length(charAt(at - size)) == size)
				return at - size
	return at - 1
}

function codePoint(char,   code, size, i) {
	code = Ord[substr(char, 1, 1)]
	if ((size = length(char)) == 1)
		return code < 128 ? code : code + 56320
	code %= size == 2 ? 32 : size == 3 ? 16 : 8
	for (i = 2; i <= size; i++)
		code = code * 64 + Ord[substr(char, i, 1)] % 64
	return code
}

# A table lists the lengths of the runs of characters outside and inside it, in turn.
function listed(table, code,   runs, count, i) {
	count = split(table, runs)
	for (i = 1; i <= count && code >= runs[i] + 0; i++)
		code -= runs[i]
	return i % 2 == 0
}

function member(pc, char,   set, code, i, found) {
	if (!((pc, char) in Member)) {
		code = codePoint(char)
		for (i = split(Operands[pc], set, ","); i > 3; i -= 2)
			found += code >= set[i - 1] + 0 && code <= set[i] + 0
		if (set[3] ~ /[dDwW]/)
			found += index(set[3], listed(Digits, code) ? "d" : "D") + index(set[3], listed(Words, code) ? "w" : "W")
		Member[pc, char] = index(set[3], "^") ? !found : found
	}
	return Member[pc, char]
}

function literal(text, at, caseless,   want, char) {
	for (; text != ""; text = substr(text, length(want) + 1)) {
		char = charAt(at)
		want = length(char) > 1 || caseless ? first(text) : substr(text, 1, 1)
		#if regex.dots
		# This byte, which UTF-8 lacks, stands for a dot in a run-time part of the pattern.
		if (want == "\375" && at <= Size && char != "\n") {
			at += length(char)
			continue
		}
		#end
		if (char != want && !(caseless && alike(char, want)))
			return 0
		at += length(char)
	}
	return at
}

function alike(a, b) {
	if (length(a b) > 2 && (a b) ~ "^(" Wide Wide ")$|\304[\260\261]|\305\277|\342\204\252")
		fail("the node cannot ignore the case of letters beyond ASCII in a run-time value or a backreference")
	return tolower(a) == tolower(b)
}

function group(number) {
	return Register[2 * number] ? subjectBetween(Register[2 * number - 1], Register[2 * number]) : ""
}

# The stack holds places to try again, each from a position back down to a
# floor, and under negative numbers the earlier values of registers.
function push(pc, at, floor) {
	Resume[++Top] = pc
	At[Top] = at
	Floor[Top] = floor
}

function note(register, value) {
	push(-register, Register[register] + 0)
	Register[register] = value
}

# run returns where the instructions from pc on end, if they match at a position.
function run(pc, at,   base, here, op, x, n, floor, char) {
	for (base = Top; ; ) {
		op = Op[here = pc++]
		x = X[here]
		if (op == "=" || op == "~")
			at = literal(Operands[here], at, op == "~")
		#if regex.long
		else if (Operands[here] == "0,-1,,0,1114111") {
			if (op == "*")
				Hopeless = Size + 1
			if ((at = lastOpening(pc, floor = at)) > floor)
				push(pc, before(at), floor)
		}
		#end
		else if (op == "[" || op == "*") {
			floor = x ? 0 : at
			for (n = 0; n != Y[here] && at <= Size && member(here, char = charAt(at)); ) {
				at += length(char)
				if (++n == x)
					floor = at
			}
			if (op == "*")
				Hopeless = at
			if (!floor)
				at = 0
			else if (at > floor)
				push(pc, before(at), floor)
		} else if (op == "^") {
			if (!(x == 0 ? at == 1 : x == 3 ? bytesAt(at - 1, 1) == "\n" : \
				at > Size || x > 1 && bytesAt(at, 1) == "\n" && (x == 4 || at == Size)))
				at = 0
		} else if (op == "(")
			note(x, at)
		else if (op == "|")
			push(here + x, at, at)
		else if (op == "<") {
			if (Operands[pc] != "1,1,,0,1114111" || (at = nextOpening(here + x, at))) #if regex.long
			push(pc, at, at)
			pc = here + x
		} else if (op == ">")
			pc = here + x
		else if (op == "{") {
			note(x, 0)
			note(x + 1, 0)
		} else if (op == "+" || op == "-") {
			note(Z[here], (n = Register[Z[here]]) + 1)
			if (n >= x && (n == Y[here] || at == Register[Z[here] + 1]))
				pc = here + Exit[here]
			else if (n >= x) {
				note(Z[here] + 1, at)
				push(op == "+" ? here + Exit[here] : pc, at, at)
				if (op == "-")
					pc = here + Exit[here]
			}
		} else if (op == "#")
			at = Register[2 * x] ? literal(group(x), at, Y[here]) : 0
		else if (op == "?")
			pc = Register[2 * x] ? pc : here + Y[here]
		else if (op == ")" || op == "." && at != Barren) {
			for (n = Top; n > base; n--)
				if (Resume[n] > 0)
					Resume[n] = 0
			return at
		} else if (op == ".")
			at = 0
		else {
			for (n = at; x-- && n; )
				n = before(n)
			n = n ? run(pc, n) : 0
			at = op == "@" ? n : (op == "&") == (n > 0) ? at : 0
			pc = here + Y[here]
		}

		while (!at) {
			if (Top == base)
				return 0
			if (++Retries > MaxRetries)
				fail("the regular expression backtracks too much on this text")
			if ((pc = Resume[Top]) < 0)
				Register[-pc] = At[Top]
			else if (pc)
				at = At[Top]
			if (at && at > Floor[Top])
				At[Top] = before(at)
			else
				Top--
		}
	}
}

# find looks in the subject from a position on, for a match that does not end
# at barren, and leaves it in the registers.
function find(program, at, barren,   entry) {
	entry = compile(program)
	split("", Register)
	Barren = barren
	for (Top = 0; at <= Size + 1; at = Hopeless + (Hopeless > Size ? 1 : length(charAt(Hopeless)))) {
		if ((Op[entry] != "^" || X[entry]) && !(at = nextOpening(entry, at))) break #if regex.long
		if ((Register[0] = run(entry, Register[-1] = Hopeless = at)))
			return 1
		if (Op[entry] == "^" && !X[entry])
			break
	}
	return 0
}

#if regex.long
# nextOpening returns the first position from at on where the instructions from
# pc on may match, or 0. In a long subject, awk's own search finds it far sooner.
function nextOpening(pc, at,   behind) {
	if (Size < 1024)
		return at
	pc = pastGroups(pc)
	behind = Op[pc] == "^" && X[pc] == 3
	if (!(pc in Opening)) {
		StepsLeft = 30
		Opening[pc] = (behind ? "\n" : "") openingEre(pc)
	}
	if (Opening[pc] == "")
		return at
	for (at -= behind; at <= Size; at += 1024 - at % 1024)
		if (match(bytesAt(at, 1088), Opening[pc]) && at % 1024 + RSTART <= 1024)
			return at + RSTART - 1 + behind
	return 0
}

# lastOpening is where a run of any characters from at on first tries to end.
function lastOpening(pc, at,   last) {
	while ((at = nextOpening(pc, at)) && at <= Size && Size >= 1024 && Opening[pastGroups(pc)] != "")
		at += length(charAt(last = at))
	return at ? Size + 1 : last + 0
}

function pastGroups(pc) {
	while (Op[pc] == "(")
		pc++
	return pc
}

# openingEre returns an ERE with which each match from pc on begins, or nothing
# if it may begin in any way. StepsLeft keeps it within the 64 bytes after a page.
function openingEre(pc,   op, ere, i, code) {
	op = Op[pc]
	if (--StepsLeft < 0)
		return ""
	if (op == "=") {
		for (i = 1; i <= 30 && (code = Ord[substr(Operands[pc], i, 1)]) && code > 31 && code < 128; i++)
			ere = ere "[" inBrackets(code) "]"
		return ere
	}
	# After .* the text may be further on than the page reaches.
	if (Operands[pc] ~ /^[01],-1,\^,10,10$/ && Op[pastGroups(pc + 1)] == "=" && (ere = openingEre(pc + 1)) != "")
		return "[^\n]*(" ere "|$)"
	if (op == "[" || op == "*") {
		for (code = 1; code < 128; code++)
			if (member(pc, sprintf("%c", code)))
				ere = ere inBrackets(code)
		ere = "([\200-\377]" (ere == "" ? "" : "|[" ere "]" (X[pc] == 1 && Y[pc] == 1 ? openingEre(pc + 1) : "")) ")"
		return X[pc] ? ere : eitherOpening(ere, openingEre(pc + 1))
	}
	if (op ~ /[-+|<]/)
		return eitherOpening(openingEre(pc + 1), openingEre(pc + (op ~ /[-+]/ ? Exit[pc] : X[pc])))
	return op == ">" ? openingEre(pc + X[pc]) : op ~ /[&!]/ ? openingEre(pc + Y[pc]) : op ~ /[({@^]/ ? openingEre(pc + 1) : ""
}

function eitherOpening(a, b) {
	return a == "" || b == "" ? "" : "(" a "|" b ")"
}

# A sign that brackets treat specially goes with its neighbours, as a range.
function inBrackets(code) {
	return code == 45 ? ",-." : code > 90 && code < 95 ? "Z-_" : sprintf("%c", code)
}
#end

# findNext goes on from the last match, as Python does.
function findNext(program) {
	return find(program, Register[0], Register[-1] == Register[0] ? Register[0] : 0)
}

function matchesProgram(program, line) {
	subject(line)
	return find(program, 1)
}
