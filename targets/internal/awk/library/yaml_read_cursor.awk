# Moving through the text of YAML.
#
# The reader stands in line YAMLRow, before the text YAMLRest. YAMLColumn says where that starts while a
# block could start there, is MidLine after that, and is -1 at the end or at a document's marker.

BEGIN {
	MidLine = 1e9
}

function notYAML(why) {
	raise(yamlAt(YAMLRow > YAMLRows ? YAMLRows : YAMLRow, why))
}

function yamlAt(row, why) {
	return "line " row " of the YAML text: " why
}

function yamlStart(text) {
	checkInput(text)
	if (Error != "")
		return
	if (hasPrefix(text, "\357\273\277"))
		text = substr(text, 4)
	if (index(text, "\r"))
		text = replaced(replaced(text, "\r\n", "\n"), "\r", "\n")
	YAMLRows = split(text, YAMLLines, "\n")
	if (text ~ /[^\t\n -~]/)
		for (YAMLRow = 1; YAMLRow <= YAMLRows && Error == ""; YAMLRow++)
			if (YAMLLines[YAMLRow] ~ /[\001-\010\013-\037\177]|\302[\200-\237]|\342\200[\250\251]|\357\273\277|\357\277[\276\277]/)
				notYAML("a control character must be written as an escape")
	YAMLRow = 0
	yamlNextLine()
	yamlNextContent()
}

function yamlMarker(marker) {
	if (!hasPrefix(YAMLRest, marker))
		return 0
	yamlSkip(3)
	return 1
}

function yamlNextLine(   line) {
	YAMLPiece = YAMLPieces = YAMLBeyond = 0
	if (++YAMLRow > YAMLRows) {
		YAMLRest = ""
		YAMLColumn = -1
		return
	}
	line = YAMLLines[YAMLRow] ""
	YAMLColumn = match(line, /[^ ]/) ? RSTART - 1 : length(line)
	YAMLRest = substr(line, YAMLColumn + 1)
	if (!YAMLColumn && line ~ /^(---|[.][.][.])([ \t]|$)/)
		YAMLColumn = -1
}

# yamlSkip passes so many bytes, and the blanks after them.
function yamlSkip(size) {
	YAMLRest = substr(YAMLRest, size + 1)
	if (YAMLRest ~ /^[ \t]/)
		YAMLRest = match(YAMLRest, /[^ \t]/) ? substr(YAMLRest, RSTART) : ""
	YAMLColumn = MidLine
}

function yamlNextContent() {
	while (YAMLColumn >= 0 && (YAMLRest == "" || YAMLRest ~ /^#/))
		yamlNextLine()
	if (YAMLRest ~ /^\t/)
		notYAML("a tab cannot indent")
}

function yamlUnexpected() {
	if (YAMLColumn < 0)
		notYAML("the document ends too early")
	else if (YAMLRest ~ /^[&*]/)
		notYAML("the node does not read anchors and aliases")
	else if (YAMLRest ~ /^[!%]/)
		notYAML("the node does not read tags and directives")
	else if (YAMLRest ~ /^[?]/)
		notYAML("the node does not read a key after a question mark")
	else
		notYAML(YAMLRest ~ /^:/ ? "a colon is out of place, or its key is no short scalar" : "something is out of place, or wrongly indented")
}

# yamlNextToken returns the first byte of what comes next in brackets. As a whole document may be
# one line, it cuts lines after their commas, and YAMLRest then has one piece, with YAMLBeyond bytes after it.
function yamlNextToken() {
	while (YAMLColumn >= 0 && (YAMLRest == "" || YAMLRest ~ /^[# \t]/))
		if (YAMLRest ~ /^[ \t]/)
			yamlSkip(0)
		else if (YAMLRest == "" && YAMLPiece < YAMLPieces)
			yamlNextPiece()
		else
			yamlNextLine()
	if (YAMLColumn < 0)
		notYAML("a bracket is not closed")
	else if (!YAMLPieces && index(YAMLRest, ",")) {
		YAMLBeyond = length(YAMLRest)
		YAMLPieces = split(YAMLRest, YAMLPieceTexts, ",")
		yamlNextPiece()
	}
	return substr(YAMLRest, 1, 1)
}

function yamlNextPiece() {
	YAMLRest = YAMLPieceTexts[++YAMLPiece]
	YAMLRest = YAMLRest (YAMLPiece < YAMLPieces ? "," : "")
	YAMLBeyond -= length(YAMLRest)
}
