# Reads "semanage port -l" for a type, a protocol and a port or range. Prints "same" if
# the type has just that entry, and "other" if another type has. A wider range does not count.
BEGIN { type = ARGV[1]; protocol = ARGV[2]; port = ARGV[3]; ARGC = 1 }
$2 == protocol {
	for (i = 3; i <= NF; i++) if (($i == port || $i == port ",") && found != "same") found = $1 == type ? "same" : "other"
}
END { print found }
