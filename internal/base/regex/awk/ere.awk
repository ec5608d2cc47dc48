# Tests lines with what Portable.ERE returns.

function matchesEre(pattern, line,   rest, escape) {
	if (!(pattern in Ere)) {
		for (rest = pattern; match(rest, /\\([nts]|[0-7][0-7][0-7])/); rest = substr(rest, RSTART + RLENGTH)) {
			escape = substr(rest, RSTART + 1, RLENGTH - 1)
			escape = escape == "n" ? "\n" : escape == "t" ? "\t" : escape == "s" ? Space : sprintf("%c", octal(escape))
			Ere[pattern] = Ere[pattern] substr(rest, 1, RSTART - 1) escape
		}
		Ere[pattern] = Ere[pattern] rest
	}
	return line ~ Ere[pattern]
}
