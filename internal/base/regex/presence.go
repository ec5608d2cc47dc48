package regex

// Presence reports whether a match may leave a group out, and whether the group
// may match no text. The node spells both as an empty string.
func (t tree) Presence(group int) (mayBeAbsent, mayBeEmpty bool) {
	found, optional := findGroup(t.root, group)
	if found == nil {
		return false, true // the whole match
	}
	least, _ := found.width()
	return optional, least == 0
}

// findGroup returns a group, and whether n can match without it.
func findGroup(n node, number int) (found *capture, optional bool) {
	var children []node
	switch n := n.(type) {
	case *capture:
		if n.number == number {
			return n, false
		}
		children = []node{n.body}
	case sequence:
		children = n
	case atomic:
		children = []node{n.body}
	case alternation:
		children, optional = n, len(n) > 1
	case repeat:
		children, optional = []node{n.body}, n.least == 0
	case lookaround:
		children, optional = []node{n.body}, n.negated
	case conditional:
		children, optional = []node{n.yes, n.no}, true
	}
	for _, child := range children {
		if found, within := findGroup(child, number); found != nil {
			return found, optional || within
		}
	}
	return nil, false
}
