# Puts one line into the file, or takes lines out.

END {
	plainLineEnds()
	splitLines()
	if (Arg["absent"])
		removeLines()
	else
		ensureLine(Arg["line"])
}

function isText(i) {
	return "line" in Arg && Line[i] == Arg["line"] (Line[i] ~ "\n" ? "\n" : "") && Arg["line"] !~ "\n"
}

function isSought(i) {
	if ("regexp" in Arg)
		return matches(Arg["regexp"], Line[i])
	return "contains" in Arg && (Arg["contains"] == "" || index(Line[i], Arg["contains"]))
}

function removeLines(   i, count) {
	for (i = 1; i <= Lines; i++)
		if ("regexp" in Arg || "contains" in Arg ? isSought(i) : isText(i)) {
			Line[i] = ""
			count++
		}
	if (count)
		save(joinLines(1, Lines), count " line(s) removed")
}

function ensureLine(text,   i, target, near) {
	for (i = 1; i <= Lines && !(target && Arg["first"]); i++)
		if (isSought(i))
			target = i
	#if edit_line.expand
	if (target && Arg["expand"]) {
		template(Arg["regexp"], text)
		matchesProgram(Arg["regexp"], Line[target])
		text = expand()
	}
	#end
	# A line that is already there counts only if the search for a place gets that far.
	for (i = target ? Lines + 1 : 1; i <= Lines && !(near && Arg["first"]); i++)
		if (isText(i))
			target = i
		else if ("near" in Arg && matches(Arg["near"], Line[i]))
			near = i

	if (target) {
		if (Line[target] != ended(text))
			save(joinLines(1, target - 1) ended(text) joinLines(target + 1, Lines), "line replaced")
	} else if (Arg["expand"])
		return
	else if (Arg["top"] || near && Arg["before"])
		addLine(Arg["top"] ? 0 : near - 1)
	else if (!near) {
		if (Lines)
			Line[Lines] = ended(Line[Lines])
		addLine(Lines)
	} else if (near == Lines || !isText(near + 1))
		addLine(near)
}

function addLine(after) {
	save(joinLines(1, after) Arg["line"] "\n" joinLines(after + 1, Lines), "line added")
}
