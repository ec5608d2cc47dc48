# Turns "update-alternatives --display", Debian's or Red Hat's, into a table about one path.
function after(label) { return substr($0, index($0, label) + length(label)) }
BEGIN { path = ARGV[1]; ARGC = 1 }
NR == 1 && / - (status is )?manual/ { print "manual\t1" }
/^ +link currently points to / { print "current\t" after(" points to "); next }
/^ +link [^ ]+ is / { print "link\t" after(" is ") }
/^ +(slave|follower) [^ ]*[^ :] is / { links[$2] = after(" is ") }
/^[^ ]/ {
	ours = index($0, path " - ") == 1 && / priority /
	if (ours) print "priority\t" $NF
}
ours && /^ +(slave|follower) [^ ]+: / && $3 != "(null)" {
	name = substr($2, 1, length($2) - 1)
	print "follower\t" name " " after(": ") " " links[name]
}
