# Reads "semanage port -l" for a type, a protocol and a port or range. Prints "same" if the
# type has it, "within" if the type has a wider range, and "other" if another type has it.
BEGIN {
	type = ARGV[1]; protocol = ARGV[2]; port = ARGV[3]; ARGC = 1
	last = split(port, wanted, "-")
}
$2 == protocol {
	for (i = 3; i <= NF; i++) {
		sub(/,/, "", $i)
		end = split($i, range, "-")
		if ($i == port) found[$1 == type ? "same" : "other"] = 1
		else if ($1 == type && range[1] + 0 <= wanted[1] + 0 && wanted[last] + 0 <= range[end] + 0) found["within"] = 1
	}
}
END { print found["same"] ? "same" : found["within"] ? "within" : found["other"] ? "other" : "" }
