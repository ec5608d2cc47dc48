# Reading and writing IP addresses. An address is the string of its 32 or 128 bits, and is empty if it is not valid.

# readNetwork reads an address or its number, with a prefix length, a netmask, a hostmask or nothing after it.
# It reports whether there is one, and sets Address, Prefix, and IsBare if no prefix was written.
function readNetwork(v,   text, slash) {
	if (v !~ /^(s|i[1-9])/ || length(v) > 201)
		return 0
	slash = index(text = substr(v, 2), "/")
	IsBare = !slash
	Address = slash ? substr(text, 1, slash - 1) : text
	Address = Address ~ /^[0-9]+$/ ? numberedAddress(textToInt(Address)) : readAddress(Address)
	Prefix = slash ? prefixLength(substr(text, slash + 1), length(Address)) : length(Address)
	return Address != "" && Prefix >= 0 && Prefix <= length(Address)
}

function numberedAddress(n) {
	return addressPlus(sameBits(0, isBelow(n, 4294967296) ? 32 : 128), n)
}

# prefixLength returns -1 for text that is no prefix.
function prefixLength(text, size,   mask) {
	if (text ~ /^[0-9]+$/)
		return textToInt(text) + 0
	if (length(mask = readAddress(text)) != size)
		return -1
	return mask ~ /^1*0*$/ ? index(mask "0", "0") - 1 : mask ~ /^0*1*$/ ? index(mask, "1") - 1 : -1
}

function readAddress(text) {
	return index(text, ":") ? readIPv6(text) : readIPv4(text)
}

function readIPv4(text,   parts, i, bits) {
	if (text !~ /^[0-9]+[.][0-9]+[.][0-9]+[.][0-9]+$/ || "." text ~ /[.]0[0-9]/)
		return ""
	split(text, parts, ".")
	for (i = 1; i <= 4; i++) {
		if (parts[i] + 0 > 255)
			return ""
		bits = bits bitsOf(parts[i] + 0, 8)
	}
	return bits
}

function readIPv6(text,   gap, head, tail) {
	if (!(gap = index(text, "::")))
		return (head = groupBits(text, 1)) !~ /x/ && length(head) == 128 ? head : ""
	head = groupBits(substr(text, 1, gap - 1), 0)
	tail = groupBits(substr(text, gap + 2), 1)
	return (head tail) !~ /x/ && length(head tail) < 128 ? head sameBits(0, 128 - length(head tail)) tail : ""
}

# groupBits gives an x for a group that is not valid. Only the end of an address may be in the form of IPv4.
function groupBits(text, isEnd,   groups, count, i, bits) {
	count = split(text, groups, ":")
	for (i = 1; i <= count; i++)
		if (groups[i] ~ /^[0-9A-Fa-f]+$/ && length(groups[i]) <= 4)
			bits = bits bitsOf(hexValue(groups[i]), 16)
		else
			bits = bits (isEnd && i == count && readIPv4(groups[i]) != "" ? readIPv4(groups[i]) : "x")
	return index(text, "\n") ? "x" : bits ""
}

function bitsOf(n, width,   bits) {
	for (; width > 0; width--) {
		bits = (n % 2) "" bits
		n = int(n / 2)
	}
	return bits
}

function sameBits(bit, count,   bits) {
	for (bits = bit ""; length(bits) < count; bits = bits bits)
		continue
	return substr(bits, 1, count)
}

# bitsValue takes no more bits than a number can hold.
function bitsValue(bits,   n, i) {
	for (i = 1; i <= length(bits); i++)
		n = n * 2 + substr(bits, i, 1)
	return n + 0
}

function addressPlus(address, carry,   i, bits) {
	for (i = length(address); i > 0 && carry != 0; i--) {
		carry = floorQuotient(plus(carry, substr(address, i, 1) + 0), 2)
		bits = intText(Remainder) bits
	}
	return carry == 0 ? substr(address, 1, i) bits : ""
}

# addressText is inet_ntop. It leaves out the first of the longest runs of zeros, if that is of two or more.
function addressText(address,   text, i, zeros) {
	if (length(address) == 32)
		return bitsValue(substr(address, 1, 8)) "." bitsValue(substr(address, 9, 8)) "." bitsValue(substr(address, 17, 8)) "." bitsValue(substr(address, 25))
	if (index(address, "1") > 96 && index(address, "1") <= 112)
		return "::" addressText(substr(address, 97))
	if (index(address, "1") == 81 && substr(address, 81, 16) !~ /0/)
		return "::ffff:" addressText(substr(address, 97))
	for (i = 1; i < 128; i += 16)
		text = text sprintf(":%x", bitsValue(substr(address, i, 16)))
	text = text ":"
	for (zeros = ":0:0:0:0:0:0:0:0:"; length(zeros) > 3; zeros = substr(zeros, 3))
		if ((i = index(text, zeros)))
			return substr(substr(text, 1, i - 1), 2) "::" substr(text, i + length(zeros), length(text) - i - length(zeros))
	return substr(text, 2, length(text) - 2)
}
