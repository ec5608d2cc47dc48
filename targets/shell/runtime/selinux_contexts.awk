# Reads "semanage fcontext -l" for a target and a letter for a kind of file, into a table.
BEGIN {
	target = ARGV[1]; ARGC = 1
	split("all files,block device,character device,directory,regular file,symbolic link,named pipe,socket", kinds, ",")
	kind = kinds[index("abcdflps", ARGV[2])]
}
index($0, target " ") == 1 {
	$0 = substr($0, length(target) + 1)
	sub(/^ +/, "")
	if (index($0, kind " ") == 1) label = $NF
	if ($1 == "=") print "substitute\t" substr($0, 3)
}
END { print "label\t" label }
