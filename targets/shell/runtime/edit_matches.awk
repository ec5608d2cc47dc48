# Replaces the matches in the file, or in a section of it.

END {
	plainLineEnds()
	Section = Text
	if ("within" in Arg) {
		if (!matchesProgram(Arg["within"], Text)) {
			print "Pattern for before/after params did not match the given file: " Arg["within_source"]
			exit
		}
		Number = groupNumber(Arg["within"], "subsection")
		if (!Register[2 * Number])
			fail("after or before matched in one alternative only: put it in (?:...)")
		Head = substr(Text, 1, Register[2 * Number - 1] - 1)
		Tail = substr(Text, Register[2 * Number])
		Section = group(Number)
	}
	New = substitute(Arg["regexp"], Arg["with"], Section)
	if (New != Section)
		save(Head New Tail, Replaced " replacements made")
}
