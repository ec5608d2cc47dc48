# Writing YAML, byte for byte as the compiler's package encode does. The text gathers on the stack.
#
# A node's place is its parent's margin, which is -1 at the top, and whether it is in brackets.
# Open containers are in arrays by PageDepth, since mawk has little stack for recursion.
# PageSpaced is set when a token needs no space before it, and PageInMargin while the line has only spaces and bullets.

function toYAML(v, layout, indent, width, style, sorts, hasStart, hasEnd,   base) {
	PageLayout = layout
	PageIndent = indent + 0
	PageWidth = width + 0 < 0 ? 1e18 : width + 0
	PageStyle = style
	PageSorts = sorts
	PageColumn = PageOpenEnded = PageDepth = 0
	PageSpaced = PageInMargin = 1
	base = Height
	if (hasStart)
		pageToken("---")
	pageNode(v, -1, 0, 0)
	while (PageDepth && Error == "")
		pageNextEntry(PageOpen[PageDepth], PageMargin[PageDepth], PageInFlow[PageDepth])
	pageLine(0)
	if (hasEnd || PageOpenEnded) {
		pageToken("...")
		pageLine(0)
	}
	return closeText(base, "")
}

# pageWrite adds text that has no line break.
function pageWrite(text) {
	Stack[++Height] = text
	PageColumn += textLength(text)
	PageSpaced = PageInMargin = 0
}

function pageToken(text) {
	pageWrite(PageSpaced ? text : " " text)
}

# pageBullet writes a token after which a block may start on the same line.
function pageBullet(text,   inMargin) {
	inMargin = PageInMargin
	pageToken(text)
	PageInMargin = inMargin
}

function pageBreak(letter) {
	Stack[++Height] = letter
	PageColumn = 0
	PageSpaced = PageInMargin = 1
}

# pageLine moves to the margin, on a new line unless this one is still free.
function pageLine(margin) {
	if (!PageInMargin || PageColumn > margin || PageColumn == margin && !PageSpaced)
		pageBreak("\n")
	if (margin > PageColumn)
		Stack[++Height] = sprintf("%" (margin - PageColumn) "s", "")
	PageColumn = margin
	PageSpaced = PageInMargin = 1
}

function pageInside(margin, inFlow) {
	return margin >= 0 ? margin + PageIndent : inFlow ? PageIndent : 0
}

# pageNode writes a scalar, or opens a container.
function pageNode(v, margin, inFlow, inDict) {
	if (v !~ /^[ltd]/)
		return pageScalar(v, margin, inFlow, 0)
	if (++PageDepth > MaxDepth)
		raise("the data is nested more than " MaxDepth " deep")
	PageOpen[PageDepth] = v
	PageDone[PageDepth] = 0
	PageInFlow[PageDepth] = inFlow = inFlow || pageFlows(v)
	# A list's dashes stand under its key.
	PageMargin[PageDepth] = !inFlow && v !~ /^d/ && inDict && !PageInMargin ? margin : pageInside(margin, inFlow)
	PageOrder[PageDepth] = v ~ /^d/ && PageSorts && pageCanSort(v) ? sortOrder(iterated(v), 0) : ""
	if (inFlow) {
		pageToken(v ~ /^d/ ? "{" : "[")
		PageSpaced = 1
	}
}

# pageNextEntry goes on in the open container, or closes it.
function pageNextEntry(v, margin, inFlow,   i, at) {
	i = PageDone[PageDepth]++
	if ((v ~ /^d/ ? 2 * i : i) == countOf(v)) {
		PageDepth--
		return inFlow ? pageWrite(v ~ /^d/ ? "}" : "]") : ""
	}
	if (inFlow && i)
		pageWrite(",")
	if (!inFlow || PageColumn > PageWidth)
		pageLine(margin)
	if (v ~ /^d/) {
		at = startOf(v) + 2 * (PageOrder[PageDepth] == "" ? i : substr(itemAt(PageOrder[PageDepth], i), 2))
		pageKey(Cell[at], margin, inFlow)
		pageNode(Cell[at + 1], margin, inFlow, 1)
	} else {
		if (!inFlow)
			pageBullet("-")
		pageNode(itemAt(v, i), margin, inFlow, 0)
	}
}

function pageFlows(container,   i) {
	if (!countOf(container) || PageLayout == "flow")
		return 1
	if (PageLayout == "block" || PageStyle != "")
		return 0
	for (i = 0; i < countOf(container); i++)
		if (itemAt(container, i) ~ /^[ltd]/)
			return 0
	return 1
}

# Keys that Python cannot compare stay as they stand.
function pageCanSort(dict,   i, strings, numbers) {
	for (i = 0; i < countOf(dict); i += 2) {
		strings += itemAt(dict, i) ~ /^s/
		numbers += itemAt(dict, i) ~ /^[ibf]/
	}
	return i > 2 && (strings == i / 2 || numbers == i / 2)
}

# pageKey writes a key and its colon. One of over 128 bytes, or of several lines, comes after a question mark.
function pageKey(key, margin, inFlow) {
	if (key ~ /^t/)
		raise("a tuple cannot be written as a key in YAML")
	else if (!pageHasBreak(key) && length(replaced(substr(key, 2), "\300\200", "0")) <= 128) {
		pageScalar(key, margin, inFlow, 1)
		pageWrite(":")
	} else if (inFlow) {
		pageToken("?")
		pageScalar(key, margin, 1, 0)
		if (PageColumn > PageWidth)
			pageLine(margin)
		pageToken(":")
	} else {
		pageBullet("?")
		pageScalar(key, margin, 0, 0)
		pageLine(margin)
		pageBullet(":")
	}
}
