# Switches a locale on or off in locale.gen. The arguments are its name, the
# line to add if there is none, and whether it is to be absent.
BEGIN { name = ARGV[1]; line = ARGV[2]; absent = ARGV[3]; ARGC = 1 }
{
	entry = $0
	sub(/^#? */, "", entry)
	if (split(entry, words) == 2 && words[1] == name) {
		$0 = (absent ? "# " : "") entry
		line = ""
	}
	print
}
END { if (line && !absent) print line }
