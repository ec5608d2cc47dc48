# Where JMESPath differs from Python.

function queryItem(v, key,   at) {
	if (usable(v) ~ /^d/ && key ~ /^s/)
		return (at = placeOf(v, key, 2)) ? Cell[at + 1] : None
	if (v !~ /^l/ || key !~ /^i/)
		return None
	if ((at = substr(key, 2) + 0) < 0)
		at += countOf(v)
	return at >= 0 && at < countOf(v) ? itemAt(v, at) : None
}

function isQueryTrue(v) {
	return v ~ /^[if]/ || isTrue(v)
}

function presentItems(list,   base, i) {
	base = Height
	for (i = 0; i < countOf(list); i++)
		if (itemAt(list, i) != None)
			put(itemAt(list, i))
	return closeList(base)
}
