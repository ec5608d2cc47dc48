# The filters of ansible.utils. Most functions here are about the network that readNetwork read last.

# addressFilter is ipaddr, or takes only addresses of so many bits.
function addressFilter(v, query, size) {
	if (usable(v) ~ /^[nd]/)
		wrongKind(v, "an address or a list of them")
	return addressAnswers(v, query, size)
}

# addressAnswers keeps, of a list, the answers that are true.
function addressAnswers(v, query, size,   base, i, found) {
	if (v !~ /^[lt]/)
		return readNetwork(usable(v)) && (!size || length(Address) == size) ? addressAnswer(query) : False
	base = Height
	for (i = 0; i < countOf(v); i++)
		if (isTrue(found = addressAnswers(itemAt(v, i), query, size)))
			put(found)
	return closeList(base)
}

function addressAnswer(query,   hostBits, lowest, last, isNetwork, isHost) {
	hostBits = length(Address) - Prefix
	lowest = networkEnd(0)
	last = networkEnd(1)
	isNetwork = hostBits && Address == lowest
	isHost = !isNetwork || hostBits == 1
	if (query == "") return fromText(networkText())
	if (query == "bool") return True
	if (query ~ /^(address|ip)$/) return textIf(isHost || length(Address) == 128, addressText(Address))
	if (query == "host") return textIf(isHost, withPrefix(Address))
	if (query == "net") return textIf(isNetwork, withPrefix(Address))
	if (query == "cidr") return fromText(withPrefix(Address))
	if (query ~ /^(subnet|network\/prefix)$/) return fromText(withPrefix(lowest))
	if (query == "prefix") return fromInt(Prefix)
	if (query == "size") return fromInt(powerOfTwo(hostBits))
	if (query == "ip/prefix") return textIf(isHost && hostBits, withPrefix(Address))
	if (query == "broadcast") return textIf(hostBits > 1, addressText(last))
	if (query ~ /^network(_id)?$/) return fromText(addressText(lowest))
	if (query == "netmask") return fromText(addressText(sameBits(1, Prefix) sameBits(0, hostBits)))
	if (query ~ /^(hostmask|wildcard)$/) return fromText(addressText(sameBits(0, Prefix) sameBits(1, hostBits)))
	if (query ~ /^(first|last|range)_usable$/) return usableAddresses(query, lowest, last, hostBits)
	if (query ~ /^(private|public|loopback|multicast)$/) return textIf(isOfScope(query), networkText())
	if (query ~ /^(address\/prefix|host\/prefix|hostnet|gateway|router)$/)
		return hostBits > 1 && (isNetwork || Address == last) ? False : fromText(withPrefix(Address))
	if (query == "version") return fromInt(length(Address) == 32 ? 4 : 6)
	if (query == "type") return fromText(isNetwork ? "network" : "address")
	if (query == "int") return IsBare ? fromInt(bitsNumber(Address)) : fromText(intText(bitsNumber(Address)) "/" Prefix)
	if (query == "revdns") return fromText(reverseName())
	if (query == "wrap") return fromText(wrappedNetwork())
	if (query ~ /^[-+]?[0-9]+$/ && length(query) < 20)
		return !hostBits ? fromText(networkText()) : (lowest = nthAddress(textToInt(query))) == "" ? False : fromText(withPrefix(lowest))
	return textIf(liesWithin(lowest, query) && liesWithin(last, query), networkText())
}

function textIf(holds, text) {
	return holds ? fromText(text) : None
}

# networkEnd returns the first address for the bit 0, and the last for 1.
function networkEnd(bit) {
	return substr(Address, 1, Prefix) sameBits(bit, length(Address) - Prefix)
}

function withPrefix(address) {
	return addressText(address) "/" Prefix
}

function networkText() {
	return IsBare ? addressText(Address) : withPrefix(Address)
}

function wrappedNetwork() {
	return length(Address) == 32 ? networkText() : "[" addressText(Address) "]" (IsBare ? "" : "/" Prefix)
}

function usableAddresses(query, lowest, last, hostBits) {
	if (IsBare)
		raise(networkText() " is not a network")
	lowest = addressText(addressPlus(lowest, hostBits > 1))
	last = addressText(addressPlus(last, -(hostBits > 1)))
	return textIf(hostBits, query == "first_usable" ? lowest : query == "last_usable" ? last : lowest "-" last)
}

# nthAddress counts from the end for a negative index.
function nthAddress(n,   address) {
	address = n + 0 < 0 ? addressPlus(networkEnd(1), plus(n, 1)) : addressPlus(networkEnd(0), n)
	return hasPrefix(address, substr(Address, 1, Prefix)) ? address : ""
}

# bitsNumber is bitsValue for any number of bits.
function bitsNumber(bits,   n, i, some) {
	n = 0
	for (i = 1; (some = substr(bits, i, 16)) != ""; i += 16)
		n = plus(times(n, powerOfTwo(length(some))), bitsValue(some))
	return n
}

function reverseName(   width, i, name) {
	width = length(Address) == 32 ? 8 : 4
	for (i = 1; i < length(Address); i += width)
		name = sprintf(width == 8 ? "%d." : "%x.", bitsValue(substr(Address, i, width))) name
	return name (width == 8 ? "in-addr" : "ip6") ".arpa."
}

# liesWithin reads each outer network once, and keeps the size of its addresses and its leading bits.
function liesWithin(address, outer,   own, ownPrefix, wasBare) {
	if (!(outer in Leading)) {
		own = Address
		ownPrefix = Prefix
		wasBare = IsBare
		if (readNetwork(fromText(outer)))
			Leading[outer] = length(Address) ":" substr(Address, 1, Prefix)
		else
			raise("the query \"" outer "\" of ipaddr is not supported")
		Address = own
		Prefix = ownPrefix
		IsBare = wasBare
	}
	return outer in Leading && hasPrefix(length(address) ":" address, Leading[outer])
}

function isInAny(networks,   each, i) {
	for (i = split(networks, each, " "); i > 0; i--)
		if (liesWithin(Address, each[i]))
			return 1
	return 0
}

# The ranges come from IANA's registries of special-purpose addresses.
function isOfScope(scope,   isLocal) {
	if (scope == "loopback")
		return isInAny("127.0.0.0/8 ::1")
	if (scope == "multicast")
		return isInAny("224.0.0.0/4 ff00::/8")
	isLocal = isInAny("0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24") ||
		isInAny("192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4") ||
		isInAny("::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10")
	if (isInAny("192.0.0.9 192.0.0.10 2001:1::1 2001:1::2 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28"))
		isLocal = 0
	return scope == "private" ? isLocal : !isLocal && !isOfScope("multicast")
}

# wrapAddresses leaves text that is no address as it is.
function wrapAddresses(v,   base, i) {
	if (readNetwork(v))
		return fromText(wrappedNetwork())
	if (v ~ /^[sb]/)
		return v
	if (v !~ /^[lt]/)
		wrongKind(v, "an address or a list of them")
	base = Height
	for (i = 0; i < countOf(v); i++)
		put(wrapAddresses(itemAt(v, i)))
	return closeList(base)
}

function nthHost(v, n,   address) {
	if (!readNetwork(v) || IsBare)
		return raise("on the node, nthhost takes only a network")
	return (address = nthAddress(n)) == "" ? False : fromText(addressText(address))
}

function addressSum(v, amount,   address) {
	if (!readNetwork(v))
		return raise("the input of ipmath is not an address")
	if ((address = addressPlus(Address, amount)) == "")
		return raise("the sum lies outside the range of addresses")
	return addressText(address)
}

# subnetOf is ipsubnet. Its query is the length of a prefix, or a larger network.
function subnetOf(v, query, nth,   size) {
	if (v !~ /^s/)
		return raise("on the node, ipsubnet takes only one address or network")
	if (!readNetwork(v))
		return False
	if (query == "")
		return fromText(withPrefix(networkEnd(0)))
	if (query !~ /^[0-9]+$/ || (size = textToInt(query) + 0) > 65535)
		return placeWithin(query)
	if (size > length(Address))
		return False
	if (nth != None && toText(nth) !~ /^[-+]?[0-9]+$/)
		return raise("on the node, the index of ipsubnet must be a whole number")
	if (size && size < Prefix && Prefix == length(Address))
		return networkAround(size, nth)
	if (size && size >= Prefix && Prefix < length(Address))
		return nthSubnet(size, nth)
	raise("on the node, ipsubnet cannot take the prefix " size " for " networkText())
}

# indexAmong returns an index from 0 into so many items, or -1 if there is no such item.
function indexAmong(nth, count) {
	if ((nth = textToInt(toText(nth))) + 0 < 0)
		nth = plus(nth, count)
	return nth + 0 >= 0 && isBelow(nth, count) ? nth : -1
}

# networkAround returns one of the networks that hold an address, from the largest on.
function networkAround(size, nth) {
	if ((nth = nth == None ? 0 : indexAmong(nth, Prefix - size)) < 0)
		return False
	Prefix = size + nth
	return fromText(withPrefix(networkEnd(0)))
}

# nthSubnet returns one of a network's subnets, or with no index their number, as text.
function nthSubnet(size, nth) {
	if (nth == None)
		return fromText(intText(powerOfTwo(size - Prefix)))
	if ((nth = indexAmong(nth, powerOfTwo(size - Prefix))) + 0 < 0)
		return False
	Address = addressPlus(substr(networkEnd(0), 1, size), nth) sameBits(0, length(Address) - size)
	Prefix = size
	return fromText(withPrefix(Address))
}

# placeWithin counts, from 1, to the network among the subnets of its size in a larger one.
function placeWithin(larger,   bits, size) {
	size = length(Address)
	bits = substr(Address, 1, Prefix)
	if (!readNetwork(fromText(larger)) || length(Address) != size || !hasPrefix(bits, substr(Address, 1, Prefix)))
		return raise("\"" larger "\" is neither the length of a prefix nor a network that holds the input of ipsubnet")
	return fromText(intText(plus(bitsNumber(substr(bits, Prefix + 1)), 1)))
}
