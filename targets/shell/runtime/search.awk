# Prints matches and their groups as a list.

END {
	for (Found = matchesProgram(Arg["regexp"], Arg["text"]); Found; Found = Arg["all"] && findNext(Arg["regexp"]))
		for (Number = 0; Number <= groupNames(Arg["regexp"], Name); Number++) {
			if (index(group(Number), "\037"))
				fail("an item of a run-time list cannot hold the control character U+001F")
			List = List group(Number) "\037"
		}
	printf "%s", List
}
