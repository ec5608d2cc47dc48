# The set filters. Numbers are listed in the order of the slots that a set of CPython gives them.
#
# A set is a number s. It has SlotCount[s] slots, of which Used[s] hold an item and Filled[s]
# have ever held one. Slot[s, i] is the item, or the empty string if that was removed.

function setOperation(name, a, b,   both) {
	if (haveFixedHashes(both = joined(a, b)))
		return setItems(combinedSets(name, setOf(a), setOf(b)))
	return keptInOrder(name, a, b, both)
}

function keptInOrder(name, a, b, both,   firsts, base, i, v, inA, inB) {
	firsts = firstsOf(both)
	base = Height
	for (i = 0; i < countOf(firsts); i++) {
		inA = isIn(a, v = itemAt(both, asInt(itemAt(firsts, i))))
		inB = isIn(b, v)
		if (name == "union" || (name == "intersect" ? inA && inB : name == "difference" ? inA && !inB : inA != inB))
			put(v)
	}
	return closeList(base)
}

function haveFixedHashes(list,   i, v) {
	for (i = 0; i < countOf(list); i++)
		if ((v = itemAt(list, i)) !~ /^[nbif]/ || v ~ /^f/ && floatRepr(v) ~ /n/)
			return 0
	return 1
}

function combinedSets(name, a, b,   s, items, i) {
	if (name == "union")
		return mergeSet(mergeSet(newSet(), a), b)
	if (name == "intersect")
		return Used[b] > Used[a] ? setWhere(a, b, 1) : setWhere(b, a, 1)
	if (name == "difference" && int(Used[a] / 4) <= Used[b])
		return setWhere(a, b, 0)
	s = mergeSet(newSet(), name == "difference" ? a : b)
	items = setItems(name == "difference" ? b : a)
	for (i = 0; i < countOf(items); i++)
		if (!removeFromSet(s, itemAt(items, i)) && name != "difference")
			addToSet(s, itemAt(items, i))
	if (name == "difference" && Filled[s] - Used[s] > int((SlotCount[s] - 1) / 4))
		growSet(s)
	return s
}

# numberHash is Python's hash: the number modulo the prime 2**61 - 1, in which 2**61 is 1.
function numberHash(v,   n, halvings, size) {
	if (v == None)
		return 4238894112
	if (v ~ /^f/) {
		for (n = asFloat(v); n != floatFloor(n); n *= 2)
			halvings++
		n = floatToInt(n)
	} else
		n = asInt(v)
	size = n + 0 < 0 ? minus(0, n) : n
	if (halvings || isLong(size))
		size = floorRemainder(times(size, powerOfTwo((61 - halvings % 61) % 61)), "2305843009213693951")
	return n + 0 >= 0 ? size : size == 1 ? -2 : minus(0, size)
}

# BusyBox may lack the operator ^.
function powerOfTwo(exponent,   x) {
	for (x = 1; exponent > 0; exponent--)
		x *= 2
	return floatToInt(x)
}

function newSet() {
	SlotCount[++Sets] = 8
	Used[Sets] = Filled[Sets] = 0
	return Sets
}

function setOf(list,   s, i) {
	s = newSet()
	for (i = 0; i < countOf(list); i++)
		addToSet(s, itemAt(list, i))
	return s
}

# slotFor returns the slot of an item, or else the one that it would get.
function slotFor(s, v,   perturb, from, i, reusable) {
	if (!(v in NumberHashes))
		NumberHashes[v] = numberHash(v)
	perturb = NumberHashes[v]
	reusable = -1
	for (from = floorRemainder(perturb, SlotCount[s]); 1; from = (5 * from + 1 + floorRemainder(perturb, SlotCount[s])) % SlotCount[s]) {
		for (i = from; i <= from + (from + 9 < SlotCount[s] ? 9 : 0); i++)
			if (!((s, i) in Slot))
				return reusable < 0 ? i : reusable
			else if (Slot[s, i] == "")
				reusable = i
			else if (hashOf(Slot[s, i]) == hashOf(v))
				return i
		perturb = floorQuotient(perturb + 0 < 0 ? plus(perturb, "18446744073709551616") : perturb, 32)
	}
}

function isTaken(s, i) {
	return (s, i) in Slot && Slot[s, i] != ""
}

function addToSet(s, v,   i, isFresh) {
	if (isTaken(s, i = slotFor(s, v)))
		return
	isFresh = !((s, i) in Slot)
	Slot[s, i] = v
	Used[s]++
	if (isFresh && ++Filled[s] * 5 >= (SlotCount[s] - 1) * 3)
		growSet(s)
}

function removeFromSet(s, v,   i) {
	if (!isTaken(s, i = slotFor(s, v)))
		return 0
	Slot[s, i] = ""
	Used[s]--
	return 1
}

function growSet(s) {
	resizeSet(s, Used[s] * (Used[s] > 50000 ? 2 : 4))
}

function resizeSet(s, above,   items, i) {
	items = setItems(s)
	for (i = 0; i < SlotCount[s]; i++)
		delete Slot[s, i]
	for (SlotCount[s] = 8; SlotCount[s] <= above; SlotCount[s] *= 2)
		continue
	Filled[s] = Used[s]
	for (i = 0; i < countOf(items); i++)
		Slot[s, slotFor(s, itemAt(items, i))] = itemAt(items, i)
}

function setItems(s,   base, i) {
	base = Height
	for (i = 0; i < SlotCount[s]; i++)
		if (isTaken(s, i))
			put(Slot[s, i])
	return closeList(base)
}

# mergeSet adds the items of a set from which none was removed, after making room for them all.
function mergeSet(s, other,   copies, i) {
	if (Used[other] && (Filled[s] + Used[other]) * 5 >= (SlotCount[s] - 1) * 3)
		resizeSet(s, (Used[s] + Used[other]) * 2)
	if ((copies = !Filled[s] && SlotCount[s] == SlotCount[other]))
		Filled[s] = Used[s] = Used[other]
	for (i = 0; i < SlotCount[other]; i++)
		if (isTaken(other, i)) {
			if (copies)
				Slot[s, i] = Slot[other, i]
			else
				addToSet(s, Slot[other, i])
		}
	return s
}

# setWhere returns the set of those items for which being in another is as wanted.
function setWhere(s, other, wanted,   kept, i) {
	kept = newSet()
	for (i = 0; i < SlotCount[s]; i++)
		if (isTaken(s, i) && isTaken(other, slotFor(other, Slot[s, i])) == wanted)
			addToSet(kept, Slot[s, i])
	return kept
}
