# Prints 1 if a pattern matches Arg["file"], or one of its lines. Nothing
# matches a file that is not UTF-8.

END {
	Text = Arg["file"]
	gsub(Wide, "", Arg["file"])
	if (Arg["file"] ~ "[\200-\377]")
		exit
	gsub("\r\n?", "\n", Text)
	if (Arg["whole"])
		Found = matches(Arg["regexp"], Text)
	else
		Lines = split(Text, Line, "\n")
	for (I = 1; I <= Lines && !Found; I++)
		Found = I < Lines ? matches(Arg["regexp"], Line[I] "\n") : Line[I] != "" && matches(Arg["regexp"], Line[I] "")
	if (Found)
		print 1
}
