# Reading YAML's plain, quoted and block scalars.

function yamlStartsPlain() {
	return YAMLRest !~ /^([][{},#&*!|>"\047%@`]|[-?:]([ \t]|$))/
}

function yamlTrimmed(text) {
	return text ~ /[ \t]$/ ? trimRight(text, " \t") : text
}

# yamlPlain returns the text of a plain scalar.
function yamlPlain(parent, inFlow,   base, breaks, text) {
	if (!yamlStartsPlain() || inFlow && YAMLRest ~ /^[?:]/)
		return yamlUnexpected()
	YAMLPlainRow = YAMLRow
	base = Height
	put(yamlPlainLine(inFlow))
	while (YAMLRest == "") {
		breaks = yamlBreaks(parent)
		if (YAMLColumn <= (inFlow ? -1 : parent) || YAMLRest ~ /^#/ || (text = yamlPlainLine(inFlow)) == "")
			break
		put((breaks == "" ? " " : breaks) text)
	}
	return closeText(base, "")
}

function yamlPlainLine(inFlow,   size, text) {
	if (inFlow)
		size = match(YAMLRest, /:([][{},? \t]|$)|[ \t]#|[][{},]/)
	else
		size = match(YAMLRest, /:([ \t]|$)|[ \t]#/)
	text = size ? substr(YAMLRest, 1, size - 1) : YAMLRest
	yamlSkip(length(text))
	# Readers of YAML disagree on these.
	if (inFlow && (YAMLRest ~ /^:[^ \t]/ || text ~ /^[?]|[ \t][?]|:$/))
		notYAML("in brackets, text with this colon or question mark needs quotes")
	return yamlTrimmed(text)
}

# yamlBreaks goes to the next line that is not blank, and returns a line break for each one that is.
function yamlBreaks(parent,   base, column) {
	base = Height
	for (yamlNextLine(); YAMLColumn >= 0; yamlNextLine()) {
		if (YAMLRest ~ /^\t/) {
			if ((column = YAMLColumn) <= parent)
				notYAML("a tab cannot indent")
			yamlSkip(0)
			YAMLColumn = column
		}
		if (YAMLRest != "")
			break
		put("\n")
	}
	return Height > base ? closeText(base, "") : ""
}

function yamlQuoted(   quote, base, masked, size, breaks) {
	quote = substr(YAMLRest, 1, 1)
	YAMLRest = substr(YAMLRest, 2)
	base = Height
	while (!(size = index(masked = yamlMasked(YAMLRest, quote), quote)) && Error == "")
		if (YAMLPiece < YAMLPieces) {
			put(yamlUnquoted(YAMLRest, quote))
			yamlNextPiece()
		} else {
			# A backslash at the end joins two lines, and one before a blank keeps that.
			size = length(yamlTrimmed(masked))
			if (quote == "\"" && substr(masked, size, 1) == "\\")
				size += size == length(masked) ? -1 : 1
			put(yamlUnquoted(substr(YAMLRest, 1, size), quote))
			breaks = yamlBreaks(-1)
			put(breaks != "" || quote == "\"" && masked ~ /\\$/ ? breaks : " ")
			if (YAMLColumn < 0)
				notYAML("a quote is not closed")
		}
	put(yamlUnquoted(substr(YAMLRest, 1, size - 1), quote))
	yamlSkip(size)
	return "s" closeText(base, "")
}

# yamlMasked hides the escapes of quotes and backslashes, and keeps all else in its place.
function yamlMasked(text, quote) {
	if (quote != "\"")
		return replaced(text, "\047\047", "__")
	return index(text, "\\") ? replaced(replaced(text, "\\\\", "__"), "\\\"", "__") : text
}

function yamlUnquoted(text, quote,   parts, count, i, base) {
	if (quote != "\"")
		return replaced(text, "\047\047", "\047")
	if (!index(text, "\\"))
		return text
	count = split(replaced(text, "\\\\", "\\x5c"), parts, "\\")
	base = Height
	put(parts[1])
	for (i = 2; i <= count; i++)
		put(yamlUnescaped(parts[i] ""))
	return closeText(base, "")
}

# yamlUnescaped takes the text between one backslash and the next.
function yamlUnescaped(text,   letter, at, size, code) {
	letter = substr(text, 1, 1)
	if (letter != "" && (at = index("abt\tnvfre \"/", letter)))
		return substr("\007\010\t\t\n\013\014\r\033 \"/", at, 1) substr(text, 2)
	if (letter ~ /[0N_LP]/)
		return letterOf(letter == "N" ? 133 : letter == "_" ? 160 : letter == "L" ? 8232 : letter == "P" ? 8233 : 0) substr(text, 2)
	size = letter == "x" ? 2 : letter == "u" ? 4 : letter == "U" ? 8 : 0
	code = hexValue(substr(text, 2, size))
	if (length(text) <= size || substr(text, 2, size) !~ /^[0-9a-fA-F]+$/ || code > 1114111 || code >= 55296 && code < 57344)
		return notYAML("a string holds a bad escape")
	return letterOf(code) substr(text, size + 2)
}

function yamlBlockScalar(parent,   header, margin, base, line, end, blanks, joins) {
	match(YAMLRest, /^.([-+][1-9]?|[1-9][-+]?)?/)
	header = substr(YAMLRest, 1, RLENGTH)
	yamlSkip(length(header))
	if (YAMLRest != "" && YAMLRest !~ /^#/)
		notYAML("text follows the header of a block scalar")
	margin = match(header, /[1-9]/) ? (parent < 0 ? 0 : parent) + substr(header, RSTART, 1) : yamlMargin(parent)
	base = Height
	# end is the break after the last line of text, and blanks counts the empty lines since.
	for (yamlNextLine(); YAMLColumn >= margin || YAMLColumn >= 0 && YAMLRest == ""; yamlNextLine())
		if ((line = substr(YAMLLines[YAMLRow], margin + 1)) == "")
			blanks += YAMLRow < YAMLRows
		else {
			put(joins && line !~ /^[ \t]/ ? (blanks ? "" : " ") : end)
			for (; blanks; blanks--)
				put("\n")
			put(line)
			joins = header ~ /^>/ && line !~ /^[ \t]/
			end = YAMLRow < YAMLRows ? "\n" : ""
		}
	put(header ~ /-/ ? "" : end)
	for (; blanks && header ~ /[+]/; blanks--)
		put("\n")
	return "s" closeText(base, "")
}

# yamlMargin looks ahead for how far a block scalar is indented.
function yamlMargin(parent,   row, margin) {
	row = YAMLRow
	margin = parent < 1 ? 1 : parent + 1
	do {
		yamlNextLine()
		if (YAMLColumn > margin)
			margin = YAMLColumn
	} while (YAMLColumn >= 0 && YAMLRest == "")
	if (YAMLRest ~ /^\t/)
		notYAML("a tab cannot indent")
	YAMLRow = row
	return margin
}
