# Reads NAME=VALUE arguments into Arg. They come as input, each ended by a byte
# that no UTF-8 has, so that they may be of any size and do not show in ps.

BEGIN { RS = "\377" }

{ Arg[substr($0, 1, index($0, "=") - 1)] = substr($0, index($0, "=") + 1) }

function matches(pattern, line) {
	if (pattern ~ /^\//) return matchesEre(substr(pattern, 2, length(pattern) - 2), line) #if regex.ere
	return matchesProgram(pattern, line) #if regex.matcher
}
