# A value of any type is a string whose first letter tells its kind:
#
#   n  None    b  a boolean, 1 or 0    i  an integer    f  a float    s  a string
#   l  a list  t  a tuple              d  a dict        x  an item that it is an error to read
#
# A container is a run of cells, and a dict's are its keys and values in turn. Its letter is followed
# by START:COUNT, since a table with a string for each would be slow in mawk. None is ever changed.
# It is built on Stack, by put and then closeList or closeDict.
# A string holds UTF-8, with \300\200 for NUL.

BEGIN {
	None = "n"
	False = "b0"
	True = "b1"
}

function fromBool(holds) {
	return holds ? True : False
}

function fromInt(n) {
	return "i" intText(n)
}

function fromFloat(x) {
	return "f" sprintf("%.17e", x)
}

function fromText(text) {
	return "s" text
}

BEGIN {
	KindNames["n"] = "NoneType"
	KindNames["b"] = "bool"
	KindNames["i"] = "int"
	KindNames["f"] = "float"
	KindNames["s"] = "str"
	KindNames["l"] = "list"
	KindNames["t"] = "tuple"
	KindNames["d"] = "dict"
}

function kindOf(v) {
	return KindNames[substr(usable(v), 1, 1)] ""
}

function usable(v) {
	if (v ~ /^x/)
		raise(substr(v, 2))
	return v
}

function wrongKind(v, wanted) {
	raise("expected " wanted ", not " kindOf(v))
}

function asString(v) {
	if (v !~ /^s/)
		wrongKind(v, "a string")
	return substr(v, 2)
}

function asBool(v) {
	if (v !~ /^b/)
		raise("Conditionals must have a boolean result, and this one is a " kindOf(v))
	return v == True
}

function asInt(v) {
	if (v ~ /^[ib]/)
		return readInt(substr(v, 2))
	wrongKind(v, "an integer")
	return 0
}

function asFloat(v) {
	if (v !~ /^[ibf]/)
		wrongKind(v, "a number")
	return v ~ /[nN]/ ? notFinite() : finite(substr(v, 2) * 1)
}

function asList(v) {
	if (v ~ /^[lt]/)
		return v
	wrongKind(v, "a list")
}

function asDict(v) {
	if (v ~ /^d/)
		return v
	wrongKind(v, "a dict")
}

function isTrue(v) {
	if (v ~ /^[ltd]/)
		return countOf(v) > 0
	return v ~ /^[bif]/ ? v ~ /[nN]/ || substr(v, 2) * 1 != 0 : length(usable(v)) > 1
}

function put(v) {
	Stack[++Height] = v
}

# closeAs moves what is on the stack above base into a new container.
function closeAs(kind, base,   i) {
	kind = kind (Cells + 1) ":" (Height - base)
	for (i = base + 1; i <= Height; i++)
		Cell[++Cells] = Stack[i]
	Height = base + 0
	return kind
}

function closeList(base) {
	return closeAs("l", base)
}

# closeDict gives a key that comes twice its first place and its last value.
function closeDict(base, hasTextKeys,   i, key) {
	Dicts++
	for (i = base + 1; i < Height; i += 2) {
		key = hasTextKeys || Stack[i] ~ /^s/ ? Stack[i] : hashOf(asKey(Stack[i]))
		if (SeenIn[key] == Dicts)
			return closeRepeats(base)
		SeenIn[key] = Dicts
	}
	return closeAs("d", base)
}

function closeRepeats(base,   i, key, place, kept) {
	kept = base + 0
	for (i = base + 1; i < Height; i += 2) {
		if (!((key = hashOf(asKey(Stack[i]))) in place)) {
			Stack[++kept] = Stack[i]
			place[key] = ++kept
		}
		Stack[place[key]] = Stack[i + 1]
	}
	Height = kept
	return closeAs("d", base)
}

function asKey(v) {
	if (v ~ /^[ld]/)
		raise("a " kindOf(v) " cannot be the key of a dict")
	return v
}

# listOf leaves out the empty string, which is no value.
function listOf(a, b, c, d, e, f, g, h,   base) {
	base = Height
	putAny(a); putAny(b); putAny(c); putAny(d); putAny(e); putAny(f); putAny(g); putAny(h)
	return closeList(base)
}

function putAny(v) {
	if (v != "")
		put(v)
}

function putCells(container,   at, left) {
	at = startOf(container)
	for (left = countOf(container); left; left--)
		Stack[++Height] = Cell[at++]
}

function tupleOf(list,   base) {
	base = Height
	putCells(list)
	return closeAs("t", base)
}

# dictOf takes keys and values in turn.
function dictOf(list,   base) {
	base = Height
	putCells(list)
	return closeDict(base)
}

# joined returns one container's cells after another's. It leaves room behind
# them, so that what a loop adds to item by item is not copied each time.
function joined(a, b,   end, base, longer, i) {
	end = startOf(a) + countOf(a)
	if (!countOf(a) || !(end in Room) || Room[end] < countOf(b)) {
		base = Height
		putCells(a)
		putCells(b)
		longer = closeAs(substr(a, 1, 1), base)
		Room[Cells + 1] = countOf(longer)
		Cells += countOf(longer) + 1
		return longer
	}
	for (i = 0; i < countOf(b); i++)
		Cell[end + i] = itemAt(b, i)
	i = Room[end] - countOf(b)
	delete Room[end]
	Room[end + countOf(b)] = i
	return substr(a, 1, 1) startOf(a) ":" (countOf(a) + countOf(b))
}

# closeText joins the texts on the stack above base. Adding to one string would take mawk quadratic time.
function closeText(base, separator,   i, kept) {
	for (; Height > base + 1; Height = kept) {
		kept = base + 0
		for (i = base + 1; i <= Height; i += 2)
			Stack[++kept] = i < Height ? Stack[i] separator Stack[i + 1] : Stack[i]
	}
	return Height > base ? Stack[Height--] "" : ""
}
