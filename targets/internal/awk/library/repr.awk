# How Python prints values.

function toText(v) {
	return v ~ /^s/ ? substr(v, 2) : reprOf(v, 0)
}

# printedText is toText as Ansible prints a value among text, where a tuple is a list.
function printedText(v) {
	return v == None ? "" : v ~ /^s/ ? substr(v, 2) : reprOf(v, 1)
}

function argumentText(v, name) {
	if (v == None)
		raise("the option " name " is null: to leave it out, add | default(omit, true)")
	return toText(v)
}

function reprOf(v, plain,   base, i, text) {
	if (v ~ /^s/)
		return textRepr(substr(v, 2))
	if (usable(v) !~ /^[ltd]/)
		return v ~ /^i/ ? substr(v, 2) : v ~ /^f/ ? floatRepr(v) : v == None ? "None" : v == True ? "True" : "False"
	base = Height
	for (i = 0; i < countOf(v); i++) {
		text = reprOf(itemAt(v, i), plain)
		put(v ~ /^d/ ? text ": " reprOf(itemAt(v, ++i), plain) : text)
	}
	text = closeText(base, ", ")
	return v ~ /^d/ ? "{" text "}" : v ~ /^l/ || plain ? "[" text "]" : "(" text (countOf(v) == 1 ? ",)" : ")")
}

# Python escapes what Unicode does not call printable. The node knows that of Latin, Greek, Cyrillic,
# Hebrew, Arabic, Devanagari and Thai letters, of the scripts of East Asia, and of the usual signs and emoji.
function textRepr(text,   quote, base, i, c) {
	quote = index(text, "\047") && !index(text, "\"") ? "\"" : "\047"
	if (text !~ /[^ -~]|[\047\\]/)
		return quote text quote
	base = Height
	putLetters(text, "")
	for (i = base + 1; i <= Height; i++)
		if ((c = Stack[i]) == quote || c == "\\")
			Stack[i] = "\\" c
		else if (index("\t\n\r", c))
			Stack[i] = "\\" substr("tnr", index("\t\n\r", c), 1)
		else if (c ~ /^([\001-\037\177]|\300\200|\302[\200-\240\255])/)
			Stack[i] = sprintf("\\x%02x", codeOf(c))
		else if (c ~ /^(\342\200[\200-\217\250-\257]|\343\200\200|\355[\240-\277]|\357\273\277)/)
			Stack[i] = sprintf("\\u%04x", codeOf(c))
		else if (c !~ /^([ -~]|[\302-\314\317-\323].|\316[\221-\241\243-\277]|\342\206[\220-\277]|\342[\200\207-\213\224-\237].|\342\202\254|\342\204\242)$/ &&
			c !~ /^(\343\200.|\343\201[^\200]|\343\202[^\227\230]|\343\203.|[\344-\351\353\354]..|\352[\260-\277].|\355[\200-\235].|\357\270\217|\357\277\275|\360\237[\214-\232\244-\247].)$/ &&
			c !~ /^(\316[\206\210-\212\214\216-\220]|\327[\220-\252]|\330[\214\237-\277]|[\331\332].|\340[\244\245].|\340\270[\201-\272]|\340\271[\200-\233]|\341[\270-\273].|\357\274[^\200]|\357\275.)$/)
			raise("the node cannot tell how Python prints this text inside a list or dict")
	return quote closeText(base, "") quote
}
