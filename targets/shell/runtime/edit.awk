# What the editors share. The file's text is Arg["file"].

END {
	if (!Arg["whole"])
		fail("cannot read " Arg["path"])
	Text = Arg["file"]
	gsub(Wide, "", Arg["file"])
	if (Arg["file"] ~ "[\200-\377]")
		fail("cannot edit " Arg["path"] ": it is not UTF-8 text, or it holds a NUL byte")
}

# Most of Ansible's modules read every kind of line end as a newline.
function plainLineEnds() {
	gsub("\r\n?", "\n", Text)
}

# cut fills list with the lines of text, and counts them. What is kept of each
# line's end is "&" or nothing.
function cut(text, list, lineEnd, kept,   count, i) {
	gsub(lineEnd, kept "\376", text)
	count = split(text, list, "\376")
	for (i = 1; i <= count; i++)
		list[i] = list[i] ""
	return count - (count && list[count] == "")
}

# splitLines fills Line, from 1 to Lines. Each keeps its newline.
function splitLines() {
	Lines = cut(Text, Line, "\n", "&")
}

#if edit_block edit_cron edit_keys
# splitAtBreaks is cut at all that ends a line for Python's splitlines.
function splitAtBreaks(text, list, kept) {
	return cut(text, list, "\r\n|[\n-\r\034-\036]|\302\205|\342\200[\250\251]", kept)
}
#end

#if edit_ini edit_section edit_sysctl edit_cron edit_fstab edit_keys
function strip(text) {
	sub("^" Space "+", "", text)
	sub(Space "+$", "", text)
	return text
}

# fields is Python's split with no separator.
function fields(text, list) {
	return cut(strip(text), list, Space "+", "")
}

function joinFields(list, from, to,   text) {
	for (text = ""; from <= to; from++)
		text = text (text == "" ? "" : " ") list[from]
	return text
}
#end

function ended(text) {
	return text ~ "\n$" ? text : text "\n"
}

# joinLines halves the work, since adding lines one by one takes quadratic time.
function joinLines(from, to,   middle) {
	if (from >= to)
		return from == to ? Line[from] : ""
	middle = int((from + to) / 2)
	return joinLines(from, middle) joinLines(middle + 1, to)
}

# save writes the new text, and reports what was done.
function save(text, summary) {
	printf "%s", text > Arg["new"]
	if (close(Arg["new"]))
		fail("cannot write " Arg["new"])
	print summary
}
