# Replaces or removes a section. A file is compared, and written, in its tidy form.

END {
	plainLineEnds()
	Old = tidy(Text)
	New = ""
	Wanted = "lines" in Arg ? "[" Arg["name"] "]\n" Arg["lines"] "\n" : ""
	for (I = 1; I <= Sections; I++) {
		New = New (Name[I] == Arg["name"] ? Wanted : Section[I])
		if (Name[I] == Arg["name"])
			Wanted = ""
	}
	New = New Wanted
	if (tidy(New) != Old)
		save(New, New == "" ? "emptied" : "")
}

# tidy fills Name and Section, from 1 to Sections, and returns the sections joined.
function tidy(text,   count, list, i, line, depth, optionDepth, at, whole) {
	count = cut(text, list, "\n", "")
	Sections = 0
	for (i = 1; i <= count; i++) {
		line = strip(list[i])
		if (line ~ /^([#;]|$)/)
			continue
		depth = match(list[i], /[^ \t]/)
		if (optionDepth && depth > optionDepth) {
			Section[Sections] = Section[Sections] "\t" line "\n"
		} else if (match(line, /^\[.+\]/)) {
			Name[++Sections] = substr(line, 2, RLENGTH - 2)
			Section[Sections] = "[" Name[Sections] "]\n"
			optionDepth = 0
		} else if (Sections && (at = match(line, /[=:]/)) > 1) {
			Section[Sections] = Section[Sections] tolower(strip(substr(line, 1, at - 1))) " = " strip(substr(line, at + 1)) "\n"
			optionDepth = depth
		} else {
			fail("cannot read line " i " of " Arg["path"])
		}
	}
	for (i = 1; i <= Sections; i++)
		whole = whole (Section[i] = Section[i] "\n")
	return whole ""
}
