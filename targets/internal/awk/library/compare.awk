# Python's equality and order.

# hashOf returns the same text for two values if and only if they are equal.
function hashOf(v,   x, base, i) {
	if (v ~ /^[sin]/)
		return v
	if (v ~ /^[bf]/) {
		if (floatRepr(v) ~ /n/)
			return floatRepr(v) == "nan" ? "f" floatRepr(v) (++NotNumbers) : "f" floatRepr(v)
		x = substr(v, 2) + 0
		return x == 0 ? "i0" : sprintf("%.0f", x) + 0 == x ? sprintf("i%.0f", x) : sprintf("f%.17e", x)
	}
	base = Height
	for (i = 0; i < countOf(usable(v)); i++) {
		x = hashOf(itemAt(v, i))
		if (v ~ /^d/ && i % 2)
			Stack[Height] = Stack[Height] length(x) ":" x
		else
			put("s" length(x) ":" x)
	}
	if (v ~ /^d/)
		sortStack(base)
	return substr(v, 1, 1) closeText(base, "")
}

function sortStack(base,   texts, order, i) {
	order = sortOrder(texts = closeList(base), 0)
	for (i = 0; i < countOf(order); i++)
		put(itemAt(texts, substr(itemAt(order, i), 2)))
}

function isSame(a, b) {
	if (a ~ /^[ltd]/ && (b !~ /^[ltd]/ || countOf(a) != countOf(b)) || b ~ /^[ltd]/ && a !~ /^[ltd]/)
		return usable(a) == usable(b)
	return hashOf(a) == hashOf(b)
}

function isBefore(a, b,   i) {
	if (a ~ /^s/ && b ~ /^s/)
		return index(a b, "\300") ? withLowNUL(a) < withLowNUL(b) : a < b
	if (a ~ /^[ib]/ && b ~ /^[ib]/)
		return isBelow(asInt(a), asInt(b))
	if (a ~ /^[ibf]/ && b ~ /^[ibf]/)
		return asFloat(a) == asFloat(b) && hashOf(a) != hashOf(b) ? isBefore(hashOf(a), hashOf(b)) : asFloat(a) < asFloat(b)
	if (a !~ /^[lt]/ || substr(a, 1, 1) != substr(b, 1, 1))
		return raise(kindOf(a) " and " kindOf(b) " cannot be compared with < or >")
	for (i = 0; i < countOf(a) && i < countOf(b); i++)
		if (!isSame(itemAt(a, i), itemAt(b, i)))
			return isBefore(itemAt(a, i), itemAt(b, i))
	return countOf(a) < countOf(b)
}

# withLowNUL returns a text whose bytes sort as its characters do.
function withLowNUL(text) {
	return replaced(replaced(text, "\001", "\001\002"), "\300\200", "\001\001")
}

# plainKeys reports whether awk's own < orders a list, and copies it to plain for that.
function plainKeys(list, plain,   i, v, kind) {
	for (i = 0; i < countOf(list); i++) {
		v = itemAt(list, i)
		if (!i)
			kind = substr(v, 1, 1)
		if (substr(v, 1, 1) != kind || (kind == "s" ? index(v, "\300") : kind != "i" || length(v) > 15))
			return 0
		plain[i] = kind == "s" ? v : substr(v, 2) + 0
	}
	return 1
}

# sortOrder returns the indexes of keys in their order, which is that of the list for equal ones. It merges ever longer runs.
function sortOrder(keys, descending, forgives,   size, at, plain, isPlain, order, merged, width, from, middle, end, left, right, i, base) {
	size = countOf(keys)
	at = startOf(keys)
	isPlain = plainKeys(keys, plain)
	for (i = 0; i < size; i++)
		order[i] = i
	for (width = 1; width < size && Error == ""; width *= 2) {
		for (from = 0; from < size; from = end) {
			right = middle = from + width < size ? from + width : size
			end = middle + width < size ? middle + width : size
			for (i = left = from; i < end; i++)
				if (left >= middle || right < end && (!isPlain ? overtakes(Cell[at + order[right]], Cell[at + order[left]], descending, forgives) : \
					descending ? plain[order[left]] < plain[order[right]] : plain[order[right]] < plain[order[left]]))
					merged[i] = order[right++]
				else
					merged[i] = order[left++]
		}
		for (i = 0; i < size; i++)
			order[i] = merged[i]
	}
	base = Height
	for (i = 0; i < size; i++)
		put("i" order[i])
	return closeList(base)
}

function overtakes(later, earlier, descending, forgives) {
	if (forgives && later !~ /^[sibf]/ && isSame(later, earlier))
		return 0
	return descending ? isBefore(earlier, later) : isBefore(later, earlier)
}

# firstsOf returns the index of each key that equals none before it.
function firstsOf(keys,   base, i, hash, seen) {
	base = Height
	for (i = 0; i < countOf(keys); i++)
		if (!((hash = hashOf(itemAt(keys, i))) in seen)) {
			seen[hash]
			put("i" i)
		}
	return closeList(base)
}

# groupsOf returns the indexes of keys in their order, with a list for each run of equal ones.
function groupsOf(keys,   order, base, inner, i) {
	order = sortOrder(keys, 0)
	inner = base = Height + 0
	for (i = 0; i < countOf(order); i++) {
		put(itemAt(order, i))
		if (i + 1 == countOf(order) || !isSame(itemAt(keys, asInt(itemAt(order, i))), itemAt(keys, asInt(itemAt(order, i + 1)))))
			put(closeList(inner++))
	}
	return closeList(base)
}

# lowerEach leaves the items that are no strings as they are.
function lowerEach(list,   base, i, v) {
	base = Height
	for (i = 0; i < countOf(list); i++)
		put((v = itemAt(list, i)) ~ /^s/ ? "s" changeCase(substr(v, 2), 0) : v)
	return closeList(base)
}
