# Prints 1 or 0 for each file in the input: whether a pattern matches it, or one
# of its lines. Nothing matches a file that is not UTF-8, as one of several records is not.

BEGIN {
	getline Pattern
	getline Whole
	while ((getline Record) > 0)
		if (Record == "\376") {
			print (Records == 1 && isWanted(Text))
			Records = 0
		} else if (!Records++)
			Text = Record ""
	exit
}

function isWanted(text,   narrow, lines, line, i) {
	narrow = text
	gsub(Wide, "", narrow)
	if (narrow ~ "[\200-\377]")
		return 0
	gsub("\r\n?", "\n", text)
	if (Whole)
		return matches(Pattern, text)
	lines = split(text, line, "\n")
	for (i = 1; i <= lines; i++)
		if (i < lines ? matches(Pattern, line[i] "\n") : line[i] != "" && matches(Pattern, line[i] ""))
			return 1
	return 0
}
