# Adds or removes public keys. Each line is known by its key, or else by its
# text, and has a rank that gives its place. A change rewrites every key's line.

END {
	KeyType = "^(ssh-(rsa|dss|ed25519)|rsa-sha2-(256|512)|ecdsa-sha2-nistp(256|384|521))(-cert-v01@openssh[.]com)?$|" \
		"^(sk-ecdsa-sha2-nistp256|sk-ssh-ed25519|ssh-xmss)(-cert-v01)?@openssh[.]com$|^webauthn-sk-ecdsa-sha2-nistp256@openssh[.]com$"
	plainLineEnds()
	Lines = splitAtBreaks(Text, Old, "&")
	for (I = 1; I <= Lines; I++)
		if (parseKey(Old[I]))
			enter(Key, keyLine(), I - 1)
		else
			enter(Old[I], Old[I], I - 1)

	NextRank = Known
	Count = splitAtBreaks(Arg["keys"], Given, "")
	for (I = 1; I <= Count; I++)
		if (Given[I] !~ /^(#|$)/)
			applyKey(Given[I], NextRank++)
	for (I = 1; I <= Known && Arg["exclusive"] && !Arg["absent"]; I++)
		if (!(I in Named))
			remove(I)

	for (I = 1; I <= Known; I++)
		Line[Rank[I]] = Line[Rank[I]] Written[I]
	if (Changed)
		save(joinLines(0, NextRank + Lines), "")
}

function parseKey(line,   count, word, at) {
	count = cut(line, word, "[ \t\r\n]+", "")
	for (at = 1; at <= count && word[at] !~ KeyType; )
		at++
	if (at > count || line ~ /^[ \t]*#/)
		return 0
	if (at == count)
		fail("a line has the type of a key, but no key")
	Options = joinFields(word, 1, at - 1)
	Type = word[at]
	Key = word[at + 1]
	Comment = joinFields(word, at + 2, count)
	return 1
}

# keyLine also leaves in Meaning a form of the line in which the order of
# different options does not show.
function keyLine(   rest, options, option, name, values, names, count, i) {
	for (rest = Options; match(rest, "([^,\"\047]|\"[^\"]*\"|\047[^\047]*\047)+"); rest = substr(rest, RSTART + RLENGTH)) {
		name = option = substr(rest, RSTART, RLENGTH)
		options = options (options == "" ? "" : ",") option
		sub(/=.*/, "", name)
		if (!(name in values)) {
			for (i = ++count; i > 1 && names[i - 1] > name; i--)
				names[i] = names[i - 1]
			names[i] = name
		}
		values[name] = values[name] option ","
	}
	Meaning = Type " " Comment "\n"
	for (i = 1; i <= count; i++)
		Meaning = Meaning values[names[i]]
	return (options == "" ? "" : options " ") Type " " Key " " Comment "\n"
}

function enter(key, line, rank) {
	if (!(key in Slot))
		Slot[key] = ++Known
	Written[Slot[key]] = line
	Means[Slot[key]] = Meaning
	Rank[Slot[key]] = rank
}

function remove(slot) {
	Changed = Changed || Written[slot] != ""
	Written[slot] = ""
}

function applyKey(line, rank) {
	if (!parseKey(line))
		fail("invalid key specified: " line)
	if ("options" in Arg)
		Options = Arg["options"]
	if ("comment" in Arg)
		Comment = Arg["comment"]
	line = keyLine()
	if (Arg["absent"]) {
		if (Key in Slot)
			remove(Slot[Key])
		return
	}
	if (!(Key in Slot) || Means[Slot[Key]] != Meaning) {
		# A key that is replaced comes after another of the same rank.
		if (Key in Slot)
			remove(Slot[Key])
		delete Slot[Key]
		enter(Key, line, rank)
		Changed = 1
	}
	Named[Slot[Key]]
}
