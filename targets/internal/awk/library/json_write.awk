# Writing JSON, as Python does. The options are globals, since no text is written while another is.

# toJSON takes None or a string for the indent.
function toJSON(v, indent, comma, colon, sorts, ascii) {
	JSONBreak = indent == None ? "" : "\n"
	JSONIndent = substr(indent, 2)
	JSONComma = comma
	JSONColon = colon
	JSONSorts = sorts
	JSONEscapes = ascii
	JSONHolds = 0
	return jsonOf(v, "", 0)
}

# heldText is for a variable, which readHeld reads.
function heldText(v) {
	if (v == LastRead)
		return LastText
	JSONBreak = JSONIndent = JSONSorts = JSONEscapes = ""
	JSONComma = ","
	JSONColon = ":"
	JSONHolds = 1
	return jsonOf(v, "", 0)
}

# shownText is for people.
function shownText(v) {
	if (v !~ /^[ltd]/)
		return toText(v)
	toJSON(None, None, ", ", ": ")
	JSONHolds = 1
	return jsonOf(v, "", 0)
}

function jsonOf(v, margin, depth,   inner, order, base, i, at) {
	if (v !~ /^[ltd]/)
		return jsonScalar(v)
	if (depth >= MaxDepth)
		return raise("the data is nested more than " MaxDepth " deep")
	if (!countOf(v))
		return v ~ /^d/ ? "{}" : "[]"
	inner = margin JSONIndent
	if (v ~ /^d/ && !JSONHolds)
		v = withTextKeys(v)
	if (v ~ /^d/ && JSONSorts)
		order = sortOrder(iterated(v), 0)
	base = Height
	for (i = 0; i < countOf(v); i++)
		if (v ~ /^d/) {
			at = startOf(v) + (order ? 2 * substr(itemAt(order, i / 2), 2) : i)
			put(jsonScalar(Cell[at]) JSONColon jsonOf(Cell[at + 1], inner, depth + 1))
			i++
		} else
			put(jsonOf(itemAt(v, i), inner, depth + 1))
	return (v ~ /^d/ ? "{" : "[") JSONBreak inner closeText(base, JSONComma JSONBreak inner) JSONBreak margin (v ~ /^d/ ? "}" : "]")
}

# Ansible turns the keys into strings before it sorts them.
function withTextKeys(dict,   i, base) {
	for (i = 0; i < countOf(dict) && itemAt(dict, i) ~ /^s/; i += 2)
		continue
	if (i == countOf(dict))
		return dict
	base = Height
	for (i = 0; i < countOf(dict); i++)
		put(i % 2 || itemAt(dict, i) ~ /^s/ ? itemAt(dict, i) : "s" jsonScalar(itemAt(dict, i)))
	return closeDict(base)
}

function jsonScalar(v) {
	if (v ~ /^s/)
		return jsonQuoted(substr(v, 2))
	if (v ~ /^x/ && JSONHolds)
		return "!" jsonQuoted(substr(v, 2))
	if (v ~ /^f/)
		return (v = floatRepr(v)) == "nan" ? "NaN" : v == "inf" ? "Infinity" : v == "-inf" ? "-Infinity" : v
	if (v ~ /^t/)
		raise("a tuple as the key of a dict cannot be kept or written")
	return usable(v) ~ /^i/ ? substr(v, 2) : v == None ? "null" : v == True ? "true" : "false"
}

function jsonQuoted(text,   base, i, c, at) {
	if (text !~ /[^ -~]|["\\]/)
		return "\"" text "\""
	text = replaced(replaced(replaced(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n")
	if (JSONEscapes ? text !~ /[^ -~]/ : text !~ /[\001-\037\300\355]/)
		return "\"" text "\""
	if (JSONEscapes && text ~ /[\200-\377]/)
		checkUTF8(unified(text, "\300\200|\355[\240-\277].", ""))
	base = Height
	putLetters(text, "")
	for (i = base + 1; i <= Height; i++)
		if ((at = index("\b\f\r\t", c = Stack[i])))
			Stack[i] = "\\" substr("bfrt", at, 1)
		else if (JSONEscapes ? c !~ /^[ -~]/ : c ~ /^([\001-\037\300]|\355[\240-\277])/)
			Stack[i] = (c = codeOf(c)) < 65536 ? sprintf("\\u%04x", c) : sprintf("\\u%04x\\u%04x", 55232 + int(c / 1024), 56320 + c % 1024)
	return "\"" closeText(base, "") "\""
}
