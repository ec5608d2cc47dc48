# Reading YAML's documents and collections, as LibYAML does. What programs do not write is an error.
#
# Open containers are in arrays by YAMLDepth, since mawk has little stack for recursion.

function fromYAML(v,   documents) {
	if (usable(v) !~ /^s/)
		return v
	documents = yamlDocuments(substr(v, 2), 1)
	return countOf(documents) ? usable(Cell[startOf(documents)]) : None
}

function fromYAMLAll(v) {
	return v == None ? listOf() : usable(v) ~ /^s/ ? yamlDocuments(substr(v, 2), 0) : v
}

function yamlDocuments(text, onlyOne,   base) {
	base = Height + 0
	yamlStart(text)
	while (Error == "" && YAMLRow <= YAMLRows) {
		if (onlyOne && Height > base)
			notYAML("a second document starts here, which takes from_yaml_all")
		else if (YAMLColumn < 0 && yamlMarker("---"))
			yamlBlocks(1)
		else if (YAMLColumn >= 0 && Height == base)
			yamlBlocks(0)
		else
			yamlUnexpected()
		while (YAMLColumn < 0 && yamlMarker("..."))
			yamlNextContent()
	}
	split("", YAMLLines)
	return closeList(base)
}

# yamlOpen starts a list (-) or dict (:) at a column, or else one that ends at a closing bracket.
function yamlOpen(kind, column) {
	if (++YAMLDepth > MaxDepth)
		notYAML("the data is nested more than " MaxDepth " deep")
	YAMLKind[YAMLDepth] = kind
	YAMLMargin[YAMLDepth] = column
	YAMLBase[YAMLDepth] = Height + 0
}

function yamlClose(   base) {
	base = YAMLBase[YAMLDepth]
	put(YAMLKind[YAMLDepth--] ~ /[:}]/ ? closeDict(base) : closeList(base))
}

# yamlBlocks stacks a document's value. What follows a marker is as what follows a key.
function yamlBlocks(isAfterMarker) {
	YAMLDepth = 0
	YAMLMargin[0] = -1
	YAMLKind[0] = isAfterMarker ? ":" : "-"
	do {
		while (Error == "" && yamlOpensBlock(YAMLMargin[YAMLDepth], YAMLKind[YAMLDepth] == ":"))
			continue
		while (Error == "" && YAMLDepth && !yamlNextEntry())
			yamlClose()
	} while (Error == "" && YAMLDepth)
}

# yamlOpensBlock enters the first entry of a list or dict, or else stacks a whole value.
function yamlOpensBlock(parent, isAfterKey,   column, key) {
	if (isAfterKey && YAMLRest != "" && YAMLRest !~ /^#/)
		return yamlInline(parent)
	yamlNextContent()
	column = YAMLColumn
	# A list's dashes may stand under its key.
	if (YAMLRest ~ /^-( |$)/ && column + isAfterKey > parent) {
		yamlOpen("-", column)
		return yamlNextEntry()
	}
	if (column <= parent) {
		put(None)
		return 0
	}
	if ((key = yamlBlockKey()) == "")
		return yamlInline(parent)
	yamlOpen(":", column)
	put(key)
	return 1
}

# yamlNextEntry passes the next dash or key of the open block, if it has one.
function yamlNextEntry(   key) {
	if (YAMLColumn < YAMLMargin[YAMLDepth])
		return 0
	if (YAMLColumn == YAMLMargin[YAMLDepth] && YAMLKind[YAMLDepth] == "-") {
		if (YAMLRest !~ /^-( |$)/)
			return 0
		match(YAMLRest, /^- */)
		YAMLColumn += RLENGTH
		YAMLRest = substr(YAMLRest, RLENGTH + 1)
	} else if (YAMLColumn == YAMLMargin[YAMLDepth] && (key = yamlBlockKey()) != "")
		put(key)
	else
		yamlUnexpected()
	return 1
}

# yamlBlockKey passes a key and its colon, if the line has them here.
function yamlBlockKey(   size, key, quote) {
	if (YAMLRest ~ /^["\047]/) {
		quote = substr(YAMLRest, 1, 1)
		size = index(yamlMasked(substr(YAMLRest, 2), quote), quote)
		if (!size || !match(substr(YAMLRest, size + 2), /^[ \t]*:([ \t]|$)/))
			return ""
		key = substr(YAMLRest, 2, size - 1)
		size += 1 + RLENGTH
		key = "s" yamlUnquoted(key, quote)
	} else if (yamlStartsPlain() && match(YAMLRest, /:([ \t]|$)|[ \t]#/) && substr(YAMLRest, RSTART, 1) == ":") {
		size = RSTART
		YAMLPlainRow = YAMLRow
		key = yamlPlainKey(yamlTrimmed(substr(YAMLRest, 1, size - 1)))
	} else
		return ""
	yamlCheckKey(size)
	yamlSkip(size)
	return key
}

function yamlCheckKey(size) {
	if (size > 1024)
		notYAML("a key is longer than 1024 bytes")
}

# yamlInline stacks a scalar or what is in brackets, and goes on to the next content. It leaves no block open.
function yamlInline(parent) {
	if (YAMLRest ~ /^[[{]/)
		yamlBrackets(parent)
	else
		put(YAMLRest ~ /^[|>]/ ? yamlBlockScalar(parent) : yamlScalar(parent, 0))
	yamlNextContent()
	return 0
}

function yamlScalar(parent, inFlow) {
	return YAMLRest ~ /^["\047]/ ? yamlQuoted() : yamlPlainValue(yamlPlain(parent, inFlow))
}

function yamlBrackets(parent,   outer, token, kind, wantsValue, wantsEntry) {
	outer = YAMLDepth
	do {
		token = yamlNextToken()
		kind = YAMLDepth > outer ? YAMLKind[YAMLDepth] : "]"
		wantsValue = kind != "]" && (Height - YAMLBase[YAMLDepth]) % 2
		if (token ~ /[[{]/ && (wantsValue || wantsEntry || YAMLDepth == outer)) {
			if (kind == "}" && !wantsValue)
				notYAML("a key cannot be a list or a dict")
			yamlOpen(token == "[" ? "]" : "}", -1)
			yamlSkip(1)
		} else if (wantsValue)
			put(token ~ /[]},]/ ? None : yamlScalar(parent, 1))
		else if (kind == ":")
			yamlClose()
		else if (token == kind) {
			yamlClose()
			yamlSkip(1)
		} else if (wantsEntry)
			yamlBracketEntry(parent, kind == "]")
		else if (token == ",")
			yamlSkip(1)
		else
			yamlUnexpected()
		wantsEntry = token ~ /[[{]/ || token == "," && !wantsValue && kind != ":"
	} while (Error == "" && YAMLDepth > outer)
}

# yamlBracketEntry stacks a scalar that is an item or a key. In a list, a key opens a dict of one pair.
function yamlBracketEntry(parent, inList,   row, left, text, v) {
	row = YAMLRow
	left = YAMLBeyond + length(YAMLRest)
	if (YAMLRest ~ /^["\047]/)
		v = yamlQuoted()
	else
		text = yamlPlain(parent, 1)
	if (YAMLRow == row && YAMLRest ~ /^:/) {
		yamlCheckKey(left - YAMLBeyond - length(YAMLRest))
		yamlSkip(1)
		if (inList)
			yamlOpen(":", -1)
		put(v != "" ? v : yamlPlainKey(text))
	} else {
		put(v != "" ? v : inList ? yamlPlainValue(text) : yamlPlainKey(text))
		if (!inList)
			put(None)
	}
}
