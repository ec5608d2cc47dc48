# Keeps a block of text between two markers.

END {
	Lines = splitAtBreaks(Text, Line, "&")
	for (I = 1; I <= Lines; I++) {
		if (Line[I] == Arg["begin"] "\n")
			Begin = I
		if (Line[I] == Arg["end"] "\n")
			End = I
	}
	if (Begin && End) {
		Above = (Begin < End ? Begin : End) - 1
		Below = (Begin < End ? End : Begin) + 1
	} else
		Below = (Above = newPlace()) + 1
	if (Above > Lines)
		fail("the block would go after the end of " Arg["path"])

	if (Above)
		Line[Above] = ended(Line[Above])
	if (Arg["block"] != "")
		Block = Arg["begin"] "\n" ended(Arg["block"]) Arg["end"] "\n"
	if (Arg["blank_before"] && Above && Line[Above] != "\n")
		Block = "\n" Block
	if (Arg["blank_after"] && Below <= Lines && Line[Below] != "\n")
		Block = Block "\n"
	New = joinLines(1, Above) Block joinLines(Below, Lines)
	if (Arg["new_file"] || New != Text)
		save(New, Arg["new_file"] ? "File created" : Arg["block"] == "" ? "Block removed" : "Block inserted")
}

# newPlace returns the number of lines above a new block.
function newPlace(   i, head) {
	#if edit_block.across
	if ("across" in Arg && matchesProgram(Arg["across"], Text)) {
		head = substr(Text, 1, Register[Arg["before"] ? -1 : 0] - 1)
		return gsub("\n", "", head) + !Arg["before"]
	}
	#end
	for (i = Lines; i && "near" in Arg; i--)
		if (matches(Arg["near"], Line[i]))
			return i - Arg["before"]
	return Arg["top"] ? 0 : Lines
}
