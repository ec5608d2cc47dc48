# Sets or removes a kernel parameter. A change also tidies the other lines.

END {
	Setting = "value" in Arg
	if (Arg["name"] == "" || Setting && Arg["value"] == "")
		fail("the name or the value of the kernel parameter is empty")
	plainLineEnds()
	splitLines()
	for (I = 1; I <= Lines; I++) {
		Line[I] = strip(Line[I]) "\n"
		if (Line[I] ~ /^[#;]/ || !(Equals = index(Line[I], "=")))
			continue
		Key = strip(substr(Line[I], 1, Equals - 1))
		Repeated = Key in Last
		Last[Key] = strip(substr(Line[I], Equals + 1))
		Line[I] = Repeated ? "" : Key == Arg["name"] ? ourLine() : Key "=" Last[Key] "\n"
	}
	if (Arg["name"] in Last ? !Setting || Last[Arg["name"]] != Arg["value"] : Setting)
		save(joinLines(1, Lines) (Arg["name"] in Last ? "" : ourLine()), "")
}

function ourLine() {
	return Setting ? Arg["name"] "=" Arg["value"] "\n" : ""
}
