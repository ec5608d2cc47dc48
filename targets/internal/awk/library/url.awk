# Python's urllib.parse.

# splitURL returns the dict of the filter urlsplit.
function splitURL(text,   fragment, query, scheme, netloc, server, user, password, host, port, base) {
	sub(/^([\001- ]|\300\200)+/, "", text)
	text = unified(text, "[\t\r\n]", "")
	text = cutAt(text, "#")
	fragment = AfterCut
	text = cutAt(text, "?")
	query = AfterCut
	if (text ~ /^[A-Za-z][A-Za-z0-9+.-]*:/) {
		scheme = tolower(cutAt(text, ":"))
		text = AfterCut
	}
	if (hasPrefix(text, "//")) {
		netloc = cutAt(substr(text, 3), "/")
		text = substr(text, 3 + length(netloc))
	}
	user = password = None
	server = netloc
	if (match(netloc, /@[^@]*$/)) {
		server = substr(netloc, RSTART + 1)
		user = fromText(cutAt(password = substr(netloc, 1, RSTART - 1), ":"))
		password = textIf(index(password, ":"), AfterCut)
	}
	host = index(netloc, "[") || index(netloc, "]") ? bracketedHost(server) : cutAt(server, ":")
	port = portOf(AfterCut)
	host = changeCase(cutAt(host, "%"), 0) (index(host, "%") ? substr(host, index(host, "%")) : "")
	base = Height
	putField("fragment", fromText(fragment))
	putField("hostname", textIf(host != "", host))
	putField("netloc", fromText(netloc))
	putField("password", password)
	putField("path", fromText(text))
	putField("port", port)
	putField("query", fromText(query))
	putField("scheme", fromText(scheme))
	putField("username", user)
	return closeDict(base)
}

function putField(name, v) {
	put(fromText(name))
	put(v)
}

# cutAt returns what stands before the first mark, or all, and leaves what follows it in AfterCut.
function cutAt(text, mark,   at) {
	at = index(text mark, mark)
	AfterCut = substr(text, at + 1)
	return substr(text, 1, at - 1)
}

# bracketedHost leaves the port in AfterCut.
function bracketedHost(server,   host, isIPv6) {
	host = cutAt(substr(server, 2), "]")
	isIPv6 = readIPv6(cutAt(host, "%")) != "" && (AfterCut != "" || !index(host, "%"))
	if (!isIPv6 || server != "[" host "]" && !hasPrefix(server, "[" host "]:"))
		raise("the brackets in a URL hold no IPv6 address")
	AfterCut = substr(server, length(host) + 4)
	return host
}

function portOf(text) {
	if (text == "")
		return None
	if (text !~ /^[0-9]+$/ || isBelow(65535, textToInt(text)))
		raise("the port of a URL must be a number up to 65535")
	return fromInt(textToInt(text))
}

function urlEncoded(text,   bytes, size, i, base) {
	size = split(text, bytes, "")
	base = Height
	for (i = 1; i <= size; i++)
		put(bytes[i] ~ /[A-Za-z0-9_.~-]/ ? bytes[i] : bytes[i] == " " ? "+" : sprintf("%%%02X", ByteCodes[bytes[i]]))
	return replaced(closeText(base, ""), "%C0%80", "%00")
}

# urlDecoded leaves a broken escape as it is. It fails where Python would replace bytes that are not UTF-8.
function urlDecoded(text,   base, i) {
	if (index(text, "%00"))
		raise("the node cannot decode %00")
	base = Height
	putParts(replaced(text, "+", " "), "%", "")
	for (i = base + 2; i <= Height; i++)
		Stack[i] = Stack[i] ~ /^[0-9A-Fa-f][0-9A-Fa-f]/ ? sprintf("%c", hexValue(substr(Stack[i], 1, 2))) substr(Stack[i], 3) : "%" Stack[i]
	checkUTF8(text = closeText(base, ""))
	return text
}
