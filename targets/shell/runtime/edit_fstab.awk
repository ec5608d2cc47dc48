# Sets or removes the lines of an fstab that are about one mount point.

END {
	plainLineEnds()
	splitLines()
	Wanted = escaped("source") " " escaped("point") " " escaped("type") " " escaped("options") " " escaped("dump") " " escaped("pass")
	for (I = 1; I <= Lines; I++) {
		Uncommented = Line[I]
		sub(Arg["absent"] ? "^" Space "*#.*" : "#.*", "", Uncommented)
		Count = fields(Uncommented, Field)
		if (Count < (Arg["absent"] ? 6 : 4) || Count > 6 || Field[2] != escaped("point"))
			continue
		# All swap areas have the same mount point.
		if (Field[2] == "none" && Field[3] == "swap" && Arg["source"] != "" && Field[1] != escaped("source"))
			continue
		Listed = 1
		if (Arg["absent"] || joinFields(Field, 1, Count) != Wanted) {
			Line[I] = Arg["absent"] ? "" : Wanted "\n"
			Changed = 1
		}
	}
	if (!Listed && !Arg["absent"]) {
		Line[++Lines] = Wanted
		Changed = 1
	}
	for (I = 1; I <= Lines && !Arg["absent"]; I++)
		Line[I] = ended(Line[I])
	if (Changed)
		save(joinLines(1, Lines), "")
}

function escaped(name,   rest, text, char) {
	for (rest = Arg[name]; rest != ""; rest = substr(rest, 2)) {
		char = substr(rest, 1, 1)
		text = text (char == "\\" ? "\\134" : char == " " ? "\\040" : char == "&" ? "\\046" : char)
	}
	return text ""
}
