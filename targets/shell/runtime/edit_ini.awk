# Sets or removes an option, or a section, of an INI file.

END {
	sub("^\357\273\277", "", Text)
	plainLineEnds()
	if (Text != "" && Text != ended(Text))
		Summary = "OK"
	Text = ended(Text)
	splitLines()
	for (I = 1; I <= cut(Arg["values"], Given, "\037", ""); I++)
		if (!(Given[I] in Wanted))
			Wanted[Value[++Values] = Given[I]] = 1
	if (!Values && !Arg["absent"] && !Arg["bare"])
		fail("the option has no value")
	Option = Arg["option"]

	if (!findSection()) {
		if (!Arg["absent"])
			addSection()
	} else if (Arg["absent"] && Option == "")
		removeSection()
	else if (Arg["absent"])
		removeOption()
	else if (Option != "")
		setOption()

	if (Summary != "")
		save(joinLines(0, Lines), Summary)
	else
		print "OK"
}

# findSection leaves the section's header at line Head, and its last line at Foot.
function findSection(   name, rest) {
	Head = 0
	if (Arg["section"] != "") {
		name = strip(Arg["section"])
		for (Head = 1; Head <= Lines; Head++) {
			rest = Line[Head]
			if (sub("^[[]" Space "*", "", rest) && substr(rest, 1, length(name)) == name && substr(rest, length(name) + 1) ~ "^" Space "*]")
				break
		}
	}
	for (Foot = Head; Foot < Lines && Line[Foot + 1] !~ /^\[/; )
		Foot++
	return Head <= Lines
}

# holdsOption leaves the line's value in Held, and sets Assigns if it has an
# equals sign and Commented if it is a comment.
function holdsOption(line, commentsToo) {
	Commented = commentsToo && sub(/^[ \t]*[#;]/, "", line)
	while (index(line, Option) != 1)
		if (!sub(/^[ \t]/, "", line))
			return 0
	Held = substr(line, length(Option) + 1)
	sub("\n$", "", Held)
	Assigns = Held ~ /=/
	return sub(/^[ \t]*(=[ \t]*|$)/, "", Held) || Held == ""
}

function assignment(value) {
	return Option (Arg["tight"] ? "=" : " = ") value "\n"
}

function rewrite(i, line) {
	Kept[i] = 1
	if (Line[i] != line) {
		Line[i] = line
		Summary = "option changed"
	}
}

# takeValue returns the number of the first value that has no line yet, or 0.
function takeValue(   i) {
	for (i = 1; i <= Values; i++)
		if (Value[i] in Wanted) {
			delete Wanted[Value[i]]
			return i
		}
	return 0
}

function remainingLines(   text, i) {
	while ((i = takeValue()))
		text = text assignment(Value[i])
	return text
}

function setOption(   i, left, bare, number, more) {
	left = Values
	for (i = Head + 1; i <= Foot; i++) {
		if (!holdsOption(Line[i], Arg["uncomment"]))
			continue
		if (Held in Wanted) {
			delete Wanted[Held]
			left--
			if (!Assigns && Arg["bare"])
				rewrite(i, bare = Option "\n")
			else
				rewrite(i, Arg["any_spacing"] && !Commented ? Line[i] : assignment(Held))
		} else if (!left && Arg["bare"]) {
			rewrite(i, bare = Option "\n")
			break
		}
	}
	for (i = Head + 1; i <= Foot && Arg["exclusive"] && !Arg["bare"]; i++)
		if (!(i in Kept) && holdsOption(Line[i], Arg["uncomment"]))
			rewrite(i, (number = takeValue()) ? assignment(Value[number]) : "")

	if ((more = remainingLines()) == "" && Arg["bare"] && bare == "")
		more = Option "\n"
	if (more != "") {
		for (i = Foot; i > Head && Line[i] ~ "^[ \t]*([#;]|\n|$)"; )
			i--
		Line[i] = Line[i] more
		Summary = "option added"
	}
}

function removeOption(   i) {
	for (i = Head + 1; i <= Foot; i++)
		if (holdsOption(Line[i], 0) && (Arg["exclusive"] || Held in Wanted))
			rewrite(i, "")
}

function removeSection() {
	if (!Head)
		fail("neither a section nor an option is named")
	while (Head <= Foot)
		Line[Head++] = ""
	Summary = "section removed"
}

function addSection() {
	Line[++Lines] = "[" Arg["section"] "]\n" (Option == "" ? "" : Values ? remainingLines() : Option "\n")
	Summary = Option == "" ? "only section added" : "section and option added"
}
