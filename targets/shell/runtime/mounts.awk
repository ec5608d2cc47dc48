# Turns lines into ansible_mounts. Each has those fields of /proc/mounts: the point, device, type,
# options, dump and pass; then a UUID; and from stat the two block sizes, and all and free blocks and inodes.
function unescaped(text, out) {
	for (; match(text, /\\[0-7][0-7][0-7]/); text = substr(text, RSTART + 4))
		out = out substr(text, 1, RSTART - 1) sprintf("%c", substr(text, RSTART + 1, 1) * 64 + substr(text, RSTART + 2, 1) * 8 + substr(text, RSTART + 3, 1))
	return out text
}
function number(key, n) { return "," quoted(key) ":" sprintf("%.0f", n) }
# Ansible calls it a bind where only a part of a file system is mounted, unless the point has a blank.
BEGIN {
	while ((getline <"/proc/self/mountinfo") > 0) if ($4 != "/" && $5 !~ /\\040/) isBound[$5] = 1
}
$1 in isBound { $4 = $4 ",bind" }
{
	printf "%s{%s", (count++ ? "," : "["), pair("mount", unescaped($1)) "," pair("device", unescaped($2)) "," pair("fstype", $3) "," pair("options", unescaped($4))
	printf "%s", number("dump", $5) number("passno", $6)
	if (NF > 7) {
		printf "%s", number("size_total", $8 * $10) number("size_available", $8 * $11) number("block_size", $9)
		printf "%s", number("block_total", $10) number("block_available", $11) number("block_used", $10 - $11)
		printf "%s", number("inode_total", $12) number("inode_available", $13) number("inode_used", $12 - $13)
	}
	printf ",%s}", pair("uuid", $7)
}
END { print (count ? "]" : "[]") }
