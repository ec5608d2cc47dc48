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
#   |D  >D                 go on, but on failure go to D; go to D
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

function subject(text) {
	Size = split(Subject = text, Byte, "")
}

# A byte that begins no valid sequence is a character of its own.
function first(text) {
	return substr(text, 1, match(text, "^" Wide) ? RLENGTH : 1)
}

function charAt(at) {
	return Ord[Byte[at]] < 128 ? Byte[at] "" : first(Byte[at] Byte[at + 1] Byte[at + 2] Byte[at + 3])
}

function before(at,   size) {
	if (Ord[Byte[at - 1]] > 127)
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

function group(number,   from) {
	from = Register[2 * number - 1]
	return Register[2 * number] ? substr(Subject, from, Register[2 * number] - from) : ""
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
			if (!(x == 0 ? at == 1 : x == 3 ? at == 1 || Byte[at - 1] == "\n" : \
				at > Size || x > 1 && Byte[at] == "\n" && (x == 4 || at == Size)))
				at = 0
		} else if (op == "(")
			note(x, at)
		else if (op == "|")
			push(here + x, at, at)
		else if (op == ">")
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
		if ((Register[0] = run(entry, Register[-1] = Hopeless = at)))
			return 1
		if (Op[entry] == "^" && !X[entry])
			break
	}
	return 0
}

# findNext goes on from the last match, as Python does.
function findNext(program) {
	return find(program, Register[0], Register[-1] == Register[0] ? Register[0] : 0)
}

function matchesProgram(program, line) {
	subject(line)
	return find(program, 1)
}
