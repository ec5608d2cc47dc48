# Prints one entry of the local facts: a file's text, and its value in case that text is not
# JSON. That is its sections, as Python's configparser reads them, or else a message.
BEGIN {
	printf "%s%s:{\"text\":\"", ARGV[1], quoted(ARGV[2])
	file = ARGV[3]
	failure = ARGV[4]
	ARGC = 1
}
failure != "" { next }
{
	line = quoted($0 "\n")
	printf "%s", substr(line, 2, length(line) - 2)
	match($0, /^[ \t]*/)
	indent = RLENGTH
	$0 = trimmed($0)
}
function trimmed(text) {
	sub(/^[ \t\r\n]+/, "", text)
	sub(/[ \t\r\n]+$/, "", text)
	return text
}
/^[#;]/ { next }
option != "" && ($0 == "" || indent > optionIndent) {
	Json[section, option] = Json[section, option] "\n" $0
	next
}
$0 == "" { next }
match($0, /^\[.+\]/) {
	section = substr($0, 1, RLENGTH)
	option = ""
	if (("sections", section) in Json) broken = 1
	else if (section != "[DEFAULT]") set("sections", section)
	next
}
{
	at = match($0, /[=:]/)
	option = tolower(trimmed(substr($0, 1, at - 1)))
	optionIndent = indent
	if (section == "" || at < 2 || (section, option) in Json) broken = 1
	else set(section, option, trimmed(substr($0, at + 1)))
}
# Two percent signs stand for one, and a single one refers to another option.
function valueOf(text, count, parts, i, out) {
	count = split(trimmed(text), parts, "%%")
	for (i = 1; i <= count; i++) {
		if (index(parts[i], "%")) return unreadable("an option of " file " that has a single % in its value")
		out = out (i > 1 ? "%" : "") parts[i]
	}
	return quoted(out)
}
function copyOptions(from, to, i) {
	for (i = 1; i <= Size[from]; i++)
		if (!((to, Key[from, i]) in Json)) set(to, Key[from, i], valueOf(Json[from, Key[from, i]]))
}
END {
	for (nth = 1; nth <= Size["sections"]; nth++) {
		section = Key["sections", nth]
		copyOptions(section, nth)
		copyOptions("[DEFAULT]", nth)
		set("all", substr(section, 2, length(section) - 2), object(nth))
	}
	if (broken) failure = "error loading facts as JSON or ini - please check content: " file
	printf "\",\"otherwise\":%s}", (failure == "" ? object("all") : quoted(failure))
}
