# Reading JSON, as Python does. A text is cut at its quotes, so that its pieces
# are strings and the gaps between them in turn.

BEGIN {
	MaxBytes = 32 * 1024 * 1024
	# Much goes through a value by recursion, and the stack of mawk has only 1024 places.
	MaxDepth = 64
}

# fromJSON keeps the last text that it has read, which is often tested first, or kept afterwards.
function fromJSON(text) {
	if (LastRead == "" || text != LastText) {
		checkInput(text)
		LastRead = parseJSON(LastText = text "", 0)
	}
	return LastRead
}

function isJSON(text) {
	if (Error != "")
		return 0
	fromJSON(text)
	if (Error ~ /^the text is not/)
		Error = ""
	return LastRead != ""
}

function checkInput(text) {
	if (length(text) > MaxBytes)
		raise("the node reads at most 32 MiB of JSON or YAML")
	else
		checkUTF8(text)
}

# readHeld reads a variable. That has JSON in which any scalar may be a key, and ! comes before
# the error of an item that cannot be read. One that an action has set, or nothing has, has words.
function readHeld(text) {
	return text == "" || hasSuffix(text, "\037") ? readWords(text) : parseJSON(text, 1)
}

# parseJSON has in wanted what may come next: a value (v), a key (k), either of them or the
# container's end (V, K), a colon, a comma or that end (","), or nothing more ("").
function parseJSON(text, held,   bottom, total, taken, size, chunk, pieces, count, i, piece, isPlain, inString, isCut, wanted, at, token, depth, base, closer, after, mark) {
	bottom = Height + 0
	total = length(text)
	wanted = "v"
	mark = "s"
	do {
		# Chunks keep the pieces few. The last piece of one may go on in the next.
		chunk = piece substr(text, taken + 1, size = 32768 + int(total / 128) + length(piece))
		if (index(chunk, "\\"))
			chunk = replaced(replaced(chunk, "\\\\", "\\u005c"), "\\\"", "\\u0022")
		isPlain = chunk !~ /[\001-\037\\]/
		count = split(chunk, pieces, "\"") - ((taken += size) < total)
		# A gap with no end in sight, such as a long list of numbers, is cut after a sign.
		if ((isCut = taken < total && (inString + count) % 2 == 0 && length(piece = pieces[count + 1]) > 100 && match(substr(piece, at = length(piece) - 100), /[][,]/))) {
			pieces[++count] = substr(piece, 1, at + RSTART - 1)
			pieces[count + 1] = substr(piece, at + RSTART)
		}
		for (i = 1; i <= count && Error == ""; i++) {
			piece = pieces[i]
			if (inString) {
				Stack[++Height] = mark (!isPlain && piece ~ /[\001-\037\\]/ ? jsonString(piece) : piece)
				wanted = wanted == "k" || wanted == "K" ? ":" : wanted == "v" || wanted == "V" ? after : notJSON("a string is out of place")
				mark = "s"
			} else if (wanted == ":" && (piece == ": " || piece == ":"))
				wanted = "v"
			else
				for (at = (at = GapAt[piece]) ? at : readGap(piece ""); (token = Tokens[at++]) != ""; ) {
					if (token == wanted)
						wanted = token == "," && closer[depth] == "}" ? "k" : "v"
					else if (token == closer[depth] && (wanted == "," || wanted == "V" || wanted == "K")) {
						put(token == "}" ? closeDict(base[depth], !held) : closeAs("l", base[depth]))
						wanted = after = --depth ? "," : ""
					} else if (token ~ /^[nbif]/ && (wanted == "v" || wanted == "V" || held)) {
						Stack[++Height] = token
						wanted = wanted == "k" || wanted == "K" ? ":" : after
					} else if ((token == "{" || token == "[") && (wanted == "v" || wanted == "V")) {
						if (++depth > MaxDepth) {
							raise("the data is nested more than " MaxDepth " deep")
							break
						}
						base[depth] = Height + 0
						closer[depth] = token == "{" ? "}" : "]"
						wanted = token == "{" ? "K" : "V"
						after = ","
					} else if (token == "?!" && held)
						mark = "x"
					else {
						notJSON(token ~ /^[nbif]/ ? "a value is out of place" : "unexpected " substr(token, length(token) > 1 ? 2 : 1, 20))
						break
					}
				}
			inString = !inString
		}
		piece = pieces[count + 1]
		inString = inString && !isCut
	} while (taken < total && Error == "")
	if (wanted != "" || !inString)
		notJSON("it ends too early")
	Height = bottom
	return Error == "" ? Stack[bottom + 1] : ""
}

function notJSON(why) {
	raise("the text is not JSON: " why)
}

# readGap returns where the tokens of a gap are: punctuation, values, and anything else
# after a question mark. Most gaps come many times.
function readGap(gap,   words, count, i, word, spaced) {
	if (TokenCount > 50000) {
		split("", GapAt)
		TokenCount = 0
	}
	GapAt[gap] = TokenCount + 1
	spaced = replaced(replaced(replaced(gap, ",", " , "), ":", " : "), "\r", " ")
	if (spaced ~ /[][{}]/)
		spaced = replaced(replaced(replaced(replaced(spaced, "[", " [ "), "]", " ] "), "{", " { "), "}", " } ")
	count = split(spaced, words, " ")
	if (spaced ~ /[\013\014]/)
		words[count = 1] = "control character"
	for (i = 1; i <= count; i++)
		if ((word = words[i] "") ~ /^-?(0|[1-9][0-9]*)$/)
			Tokens[++TokenCount] = word == "-0" ? "i0" : "i" word
		else if (word ~ /^-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?$/)
			Tokens[++TokenCount] = "f" word
		else
			Tokens[++TokenCount] = word ~ /^[][{}:,]$/ ? word : word in JSONWords ? JSONWords[word] : "?" word
	Tokens[++TokenCount] = ""
	return GapAt[gap]
}

BEGIN {
	JSONWords["null"] = "n"
	JSONWords["false"] = "b0"
	JSONWords["true"] = "b1"
	JSONWords["NaN"] = "fnan"
	JSONWords["Infinity"] = "finf"
	JSONWords["-Infinity"] = "f-inf"
}

function jsonString(text,   parts, count, i, part, at, code, base) {
	if (text ~ /[\001-\037]/)
		notJSON("a string holds a control character")
	count = split(text, parts, "\\")
	base = Height
	put(parts[1])
	for (i = 2; i <= count; i++)
		if ((part = parts[i]) ~ /^u[0-9a-fA-F][0-9a-fA-F][0-9a-fA-F][0-9a-fA-F]/) {
			code = hexValue(substr(part, 2, 4))
			if (part ~ /^u[dD][89abAB]..$/ && parts[i + 1] ~ /^u[dD][c-fC-F][0-9a-fA-F][0-9a-fA-F]/)
				code = (code - 55296) * 1024 + hexValue(substr(part = parts[++i], 2, 4)) + 9216
			put(letterOf(code) substr(part, 6))
		} else if (part != "" && (at = index("/bfnrt", substr(part, 1, 1))))
			put(substr("/\b\f\n\r\t", at, 1) substr(part, 2))
		else
			notJSON("a string holds a bad escape")
	return closeText(base, "")
}
