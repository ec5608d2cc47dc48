# Reads a pattern, and then names that each end in a slash. Prints those that it matches.

BEGIN {
	getline Pattern
	RS = ORS = "/"
	while ((getline Name) > 0)
		if (matches(Pattern, Name ""))
			print Name
	exit
}
