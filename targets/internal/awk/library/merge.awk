# Making containers from others.

function updated(under, over,   i, base) {
	for (i = 0; i < countOf(over); i += 2)
		if (placeOf(under, itemAt(over, i), 2)) {
			base = Height
			putCells(under)
			putCells(over)
			return closeRepeats(base)
		}
	return joined(under, over)
}

function without(container, key, optional,   width, at, base, i) {
	if ((width = container ~ /^d/ ? 2 : 1) == 2)
		at = placeOf(container, asKey(key), 2)
	else if ((i = asInt(key) + 0) >= -countOf(asList(container)) && i < countOf(container))
		at = startOf(container) + i + (i < 0) * countOf(container)
	if (!at)
		return optional && width == 2 ? container : raise("there is no such item to remove")
	base = Height
	for (i = startOf(container); i < startOf(container) + countOf(container); i++)
		if (i < at || i >= at + width)
			put(Cell[i])
	return closeAs(substr(container, 1, 1), base)
}

# combined is the filter combine for a list of terms. Like Ansible it merges from the right.
function combined(terms, recursive, lists,   i, merged) {
	terms = flattened(terms, 1, 1)
	if (!countOf(terms))
		return dictOf(terms)
	merged = itemAt(terms, countOf(terms) - 1)
	for (i = countOf(terms) - 2; i >= 0; i--)
		merged = mergedDicts(asDict(itemAt(terms, i)), asDict(merged), recursive, lists)
	return merged
}

# Ansible does not merge a dict with its equal, so no list in it doubles.
function mergedDicts(under, over, recursive, lists,   base, i, at) {
	if (isSame(under, over))
		return over
	base = Height
	for (i = startOf(over); i < startOf(over) + countOf(over); i += 2) {
		put(Cell[i])
		put((at = placeOf(under, Cell[i], 2)) ? mergedItems(Cell[at + 1], Cell[i + 1], recursive, lists) : Cell[i + 1])
	}
	return updated(under, closeAs("d", base))
}

function mergedItems(under, over, recursive, lists,   base, i) {
	if (recursive && under ~ /^d/ && over ~ /^d/)
		return mergedDicts(under, over, recursive, lists)
	if (lists == "replace" || under !~ /^l/ || over !~ /^l/)
		return over
	if (lists == "keep")
		return under
	base = Height
	for (i = 0; i < countOf(under); i++)
		if (lists !~ /_rp/ || !placeOf(over, itemAt(under, i), 1))
			put(itemAt(under, i))
	under = closeList(base)
	return lists ~ /^append/ ? joined(under, over) : joined(over, under)
}

function flattened(list, levels, skipsNulls,   base) {
	base = Height
	putLeaves(list, levels, skipsNulls)
	return closeList(base)
}

function putLeaves(list, levels, skipsNulls,   i, v) {
	for (i = 0; i < countOf(list); i++)
		if ((v = itemAt(list, i)) ~ /^[lt]/ && levels > 0)
			putLeaves(v, levels - 1, skipsNulls)
		else if (!skipsNulls || v != None && v != "sNone" && v != "snull")
			put(v)
}
