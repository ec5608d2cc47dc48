# Reading containers.

function countOf(v) {
	return v ~ /^[ltd]/ ? substr(v, index(v, ":") + 1) + 0 : 0
}

function startOf(container) {
	return substr(container, 2) + 0
}

function sizeOf(v) {
	if (v ~ /^s/)
		return textLength(substr(v, 2))
	if (v !~ /^[ltd]/)
		raise(kindOf(v) " has no length")
	return v ~ /^d/ ? countOf(v) / 2 : countOf(v)
}

# itemAt takes an index that is within the list.
function itemAt(list, at) {
	return Cell[substr(list, 2) + at]
}

function textAt(list, at) {
	if (at + 0 < -countOf(list) || at + 0 >= countOf(list))
		raise("list index out of range: the list has " countOf(list) " items")
	return substr(Cell[startOf(list) + at + (at + 0 < 0) * countOf(list)], 2)
}

function getItem(v, key,   at) {
	if (v ~ /^d/) {
		if ((at = placeOf(v, key, 2)))
			return Cell[at + 1]
	} else if (key ~ /^[ib]/ && v ~ /^[lts]/) {
		at = substr(key, 2) + 0
		if (v ~ /^s/ && at >= -sizeOf(v) && at < sizeOf(v))
			return "s" substring(substr(v, 2), at, at == -1 ? sizeOf(v) : at + 1)
		if (v !~ /^s/ && at >= -countOf(v) && at < countOf(v))
			return Cell[startOf(v) + at + (at < 0) * countOf(v)]
	}
	raiseMissing("object of type \047" kindOf(v) "\047 has no attribute " (key ~ /^s/ ? "\047" substr(key, 2) "\047" : substr(key, 2)))
}

# placeOf returns the first cell that equals a value, or 0. It looks at every
# cell, or with a step of 2 at the keys, and a long container gets an index.
function placeOf(container, v, step,   from, end, at) {
	from = startOf(container)
	end = from + countOf(container)
	if (end - from <= 32 && v ~ /^s/) {
		for (at = from; at < end; at += step)
			if (Cell[at] == v)
				return at
		return 0
	}
	if (from == end)
		return 0
	for (at = from + Indexed[from]; at < end; at += step) {
		if (!((from, hashOf(Cell[at])) in Place))
			Place[from, hashOf(Cell[at])] = at
		Indexed[from] += step
	}
	at = (from, hashOf(v)) in Place ? Place[from, hashOf(v)] : 0
	return at < end ? at : 0
}

function isIn(container, v) {
	if (container ~ /^s/)
		return holdsText(substr(container, 2), asString(v))
	if (container ~ /^d/)
		return placeOf(container, asKey(v), 2) > 0
	if (container !~ /^[lt]/)
		raise(kindOf(container) " holds no items to look among")
	return placeOf(container, v, 1) > 0
}

# iterated returns what a for would go through, as a list.
function iterated(v,   base, i) {
	if (v ~ /^l/)
		return v
	base = Height
	if (v ~ /^s/)
		putLetters(substr(v, 2), "s")
	else if (v ~ /^[td]/)
		for (i = 0; i < countOf(v); i += v ~ /^d/ ? 2 : 1)
			put(itemAt(v, i))
	else
		raise(kindOf(v) " is not iterable")
	return closeList(base)
}

function itemsIfAny(v) {
	return isTrue(v) ? iterated(v) : listOf()
}

function elementsOf(v,   base, i) {
	if (v !~ /^d/)
		return asList(v)
	base = Height
	for (i = 1; i < countOf(v); i += 2)
		put(itemAt(v, i))
	return closeList(base)
}

# sliced takes None for a bound that is left out.
function sliced(v, from, to, step,   items, base, i) {
	if (v !~ /^[lts]/)
		raise(kindOf(v) " cannot be sliced")
	items = iterated(v)
	from = sliceBound(from, countOf(items), step, step > 0 ? 0 : countOf(items) - 1)
	to = sliceBound(to, countOf(items), step, step > 0 ? countOf(items) : -1)
	base = Height
	for (i = from; step > 0 ? i < to : i > to; i += step)
		put(v ~ /^s/ ? substr(itemAt(items, i), 2) : itemAt(items, i))
	return v ~ /^s/ ? "s" closeText(base, "") : closeAs(substr(v, 1, 1), base)
}

function sliceBound(bound, size, step, absent) {
	if (bound == None)
		return absent + 0
	if ((bound = asInt(bound) + 0) < 0)
		bound += size
	return bound < 0 ? -(step < 0) : bound >= size ? size - (step < 0) : bound
}
