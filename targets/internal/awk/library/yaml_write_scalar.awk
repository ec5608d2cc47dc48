# Choosing the style of a YAML scalar, and spreading its text over lines.

# pageScalar takes whether v is a key with no "?", which must fit one line.
function pageScalar(v, margin, inFlow, isShortKey,   text, style, width) {
	text = v ~ /^s/ ? substr(v, 2) : pageSpelling(v)
	if (!isASCII(text))
		checkUTF8(replaced(text, "\300\200", "0"))
	style = pageStyleOf(text, v ~ /^s/, inFlow, isShortKey)
	width = isShortKey ? 1e18 : PageWidth
	margin = pageInside(margin, 1)
	if (v !~ /^s/ && style != "")
		pageToken("!")
	pageToken(style)
	if (style ~ /[|>]/)
		return pageBlockText(text, margin, style == ">")
	if (text !~ /[^ -~]|["\047\\]/ && (PageColumn + length(text) <= width || !index(text, " ")))
		pageWrite(text)
	else if (style == "\"")
		pageEscapedText(text, margin, width)
	else
		pageFlowText(text, margin, width, style "\047")
	if (style != "")
		pageWrite(style)
}

function pageSpelling(v,   text) {
	if (v !~ /^f/)
		return usable(v) ~ /^i/ ? substr(v, 2) : v == None ? "null" : v == True ? "true" : "false"
	if (!index(text = floatRepr(v), "."))
		text = text ~ /e/ ? replaced(text, "e", ".0e") : text ~ /^-/ ? "-.inf" : "." text
	return text
}

function pageHasBreak(text) {
	return text ~ /[\n\r]|\302\205|\342\200[\250\251]/
}

function pageNeedsEscape(text) {
	return text ~ /[\001-\011\013-\037\177\300\360-\364]|\302[\200-\237]|\357\273\277|\357\277[\276\277]/
}

# pageStyleOf returns the wanted style, or the next that can hold the text.
function pageStyleOf(text, isString, inFlow, isShortKey,   isSimple) {
	isSimple = text !~ /[^ -~]/
	if (!isSimple && (pageNeedsEscape(text) || text ~ / (\n|\342\200[\250\251])/))
		return "\""
	if (PageStyle ~ /[|>]/)
		return inFlow || isShortKey || text == "" || text ~ / $/ ? "\"" : PageStyle
	if (PageStyle == "" && (!isString || (isSimple || !pageHasBreak(text)) && pageCanBePlain(text, inFlow)))
		return ""
	return PageStyle == "\"" || !isSimple && text ~ /(\n|\342\200[\250\251]) / ? "\"" : "\047"
}

function pageCanBePlain(text, inFlow) {
	return yamlType(text) == "" && text !~ /^(---|[.][.][.]|[][ #,{}&*!|>\047"%@`]|[-?]( |$))/ && text !~ /: | #|[: ]$/ && !(inFlow && text ~ /[][,?{}:]/)
}

# pageLetters fills an array with the characters of a text, and returns their number.
# Both neighbours are set too: gawk 5.2 can crash when a missing element is passed to a function.
function pageLetters(text, letters,   base, size, i) {
	base = Height + 0
	putLetters(text, "")
	size = Height - base
	for (i = 1; i <= size; i++)
		letters[i] = Stack[base + i]
	letters[0] = letters[size + 1] = ""
	Height = base
	return size
}

# pageCanFold says whether a line break may take the place of a character.
function pageCanFold(letters, i, size, width) {
	return letters[i] == " " && PageColumn > width && i > 1 && i < size && letters[i - 1] != " "
}

# pageFlowText writes a plain or single-quoted scalar, where one line break reads as a space.
function pageFlowText(text, margin, width, apostrophe,   letters, size, i, c) {
	size = pageLetters(text, letters)
	for (i = 1; i <= size; i++)
		if ((c = letters[i]) == " " && pageCanFold(letters, i, size, width) && letters[i + 1] != " ")
			pageLine(margin)
		else if (pageHasBreak(c)) {
			if (c == "\n" && !pageHasBreak(letters[i - 1]))
				pageBreak(c)
			pageBreak(c)
			if (!pageHasBreak(letters[i + 1]))
				pageLine(margin)
		} else
			pageWrite(c == "\047" ? apostrophe : c)
}

function pageEscapedText(text, margin, width,   letters, size, i, c) {
	size = pageLetters(text, letters)
	for (i = 1; i <= size; i++)
		if ((c = letters[i]) == " " && pageCanFold(letters, i, size, width)) {
			pageLine(margin)
			if (letters[i + 1] == " ")
				pageWrite("\\")
		} else
			pageWrite(c ~ /[^ -~]|["\\]/ ? pageEscape(c) : c)
}

function pageEscape(letter,   at, code) {
	if ((at = index("\007\010\t\n\013\014\r\033\"\\", letter)))
		return "\\" substr("abtnvfre\"\\", at, 1)
	if (!pageNeedsEscape(letter) && !pageHasBreak(letter))
		return letter
	code = codeOf(letter)
	if (code == 0 || code == 133 || code == 8232 || code == 8233)
		return code == 0 ? "\\0" : code == 133 ? "\\N" : code == 8232 ? "\\L" : "\\P"
	return sprintf(code < 256 ? "\\x%02X" : code < 65536 ? "\\u%04X" : "\\U%08X", code)
}

function pageBlockText(text, margin, folds,   letters, size, i, c, startsLine, isIndented) {
	size = pageLetters(text, letters)
	if (letters[1] == " " || pageHasBreak(letters[1]))
		pageWrite(PageIndent "")
	PageOpenEnded = pageHasBreak(letters[size]) && (size == 1 || pageHasBreak(letters[size - 1]))
	pageWrite(PageOpenEnded ? "+" : pageHasBreak(letters[size]) ? "" : "-")
	pageBreak("\n")
	startsLine = 1
	for (i = 1; i <= size; i++)
		if (pageHasBreak(c = letters[i])) {
			if (folds && c == "\n" && !startsLine && !isIndented && pageJoinsNextLine(letters, i))
				pageBreak(c)
			pageBreak(c)
			startsLine = 1
		} else if (startsLine) {
			pageLine(margin)
			pageWrite(c)
			isIndented = c == " "
			startsLine = 0
		} else if (folds && c == " " && letters[i + 1] != " " && PageColumn > PageWidth)
			pageLine(margin)
		else
			pageWrite(c)
}

function pageJoinsNextLine(letters, i) {
	while (pageHasBreak(letters[i]))
		i++
	return letters[i] != " " && letters[i] != ""
}
