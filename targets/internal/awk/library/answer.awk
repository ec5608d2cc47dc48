# A run's way in and out. awk cannot throw, so a function that fails leaves its
# message in Error and returns anything. The first error stands, and loops stop at it.

function raise(why) {
	if (Error == "")
		Error = why
}

# raiseMissing is for the use of what is undefined, which isDefined can catch.
function raiseMissing(why) {
	if (Error == "")
		IsMissing = Error = why
}

# isDefined takes an operand that was evaluated with no error before it.
function isDefined(operand) {
	if (!IsMissing)
		return 1
	IsMissing = Error = ""
	return 0
}

# A part of an expression is kept with its error, for as long as its loop's indexes stay the same.
function isKept(slot, indexes) {
	return Error != "" || slot in KeptFor && KeptFor[slot] == indexes ""
}

function keep(slot, indexes, result) {
	KeptFor[slot] = indexes ""
	KeptError[slot] = Error
	KeptMissing[slot] = IsMissing
	return Kept[slot] = result
}

function recall(slot) {
	if (Error == "") {
		Error = KeptError[slot]
		IsMissing = KeptMissing[slot]
	}
	return Kept[slot]
}

# answer prints a result and a dot, which keeps its last line ends.
function answer(text) {
	checkText(text)
	if (Error != "")
		fail(Error)
	printf "%s.", text
}

function checkText(text) {
	if (index(text, "\300\200") || index(text, "\355") && text ~ /\355[\240-\277]/)
		raise("text with a NUL or half of a surrogate pair cannot be passed on")
}

# A loop gets a row for each round: its index, and a cell for each value. A cell is
# "=" and the value, or an error after "!", or after "?" if that is for something missing.
function startRow(number) {
	printf "%s%d", (number ? "\377" : ""), number
}

function addCell(text) {
	checkText(text)
	if (index(text, "\376"))
		raise("a loop takes only UTF-8")
	printf "\376%s", (Error == "" ? "=" text : (IsMissing ? "?" : "!") Error)
	IsMissing = Error = ""
}

# repeatCell stands for the value of the round before.
function repeatCell() {
	printf "\376^"
}

function fromCell(cell) {
	if (cell ~ /^[?]/)
		raiseMissing(substr(cell, 2))
	else if (cell ~ /^!/)
		raise(substr(cell, 2))
	else
		return substr(cell, 2)
}

# shellInt refuses what the shell's arithmetic could overflow on.
function shellInt(n) {
	if (isLong(n) && !(isBelow("-4611686018427387904", n) && isBelow(n, "4611686018427387904")))
		raise("a run-time integer must be smaller than 2**62")
	return intText(n)
}

# shellWordsOf and readWords convert the list of words that an action takes or gives.
function shellWordsOf(list,   base, i) {
	for (base = Height; i < countOf(list); i++) {
		if (index(itemAt(list, i), "\037"))
			raise("an argument in a list cannot hold the control character U+001F")
		put(substr(itemAt(list, i), 2) "\037")
	}
	return closeText(base, "")
}

function readWords(text,   base) {
	base = Height
	putParts(text, "\037", "s")
	Height--
	return closeList(base)
}

# tableEntry returns what follows a key and a tab on some line.
function tableEntry(table, key,   at) {
	if (!(at = index("\n" table, "\n" key "\t")))
		return ""
	table = substr(table, at + length(key) + 1) "\n"
	return substr(table, 1, index(table, "\n") - 1)
}

function tableNumber(table, key) {
	table = tableEntry(table, key)
	return match(table, /^[0-9]+/) ? readInt(substr(table, 1, RLENGTH)) : 0
}

# filtered returns what a command prints for some input. The command is never made from data.
function filtered(command, text,   piped, output, status) {
	if (Error != "")
		return ""
	piped = "{ " command " && printf \"\\377ok\"; } | tr \"\\000\" \"\\377\" >\"$filter_output\""
	printf "%s", text | piped
	close(piped)
	getline output <ENVIRON["filter_output"]
	if ((getline status <ENVIRON["filter_output"]) < 1)
		raise("cannot run " command)
	else if (status != "ok" || (getline status <ENVIRON["filter_output"]) > 0)
		raise("a run-time value must be text, and this one has binary data")
	close(ENVIRON["filter_output"])
	return output ""
}
