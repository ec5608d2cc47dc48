package regex

import "slices"

// tree is a parsed pattern. No flag is left in it: each has been resolved into
// the nodes that it affects.
type tree struct {
	root node
	// names has an entry for the whole match and one for each group.
	names []string
	// flags are those of the whole pattern, for callers that ask.
	flags Flags
}

// node is one of the types below, or a charSet.
type node interface {
	// width returns the least and the most characters that the node matches.
	width() (least, most int)
}

// unbounded is a count or a width with no limit. Any that has one is less.
const unbounded = 1<<31 - 1

type (
	sequence    []node
	alternation []node

	capture struct {
		number int
		body   node
	}
	repeat struct {
		body        node
		least, most int
		lazy        bool
	}
	// atomic is never backtracked into.
	atomic     struct{ body node }
	lookaround struct {
		body            node
		behind, negated bool
	}
	backreference struct {
		group      *capture
		ignoreCase bool
		// least and most are the group's width, kept so that references to
		// references cost no more to measure than they did to write.
		least, most int
	}
	// conditional is yes if a group has matched, and otherwise no.
	conditional struct {
		number  int
		yes, no node
	}
	// boundary is \b or \B.
	boundary struct{ negated, ascii bool }
	// hole is literal text that only the node knows.
	hole   struct{ ignoreCase bool }
	anchor uint8
)

const (
	textStart   anchor = iota
	textEnd            // \Z
	lastLineEnd        // $: at the end, or before a final newline
	lineStart
	lineEnd
)

// spelledOut returns the boundary in terms of lookarounds.
func (b boundary) spelledOut() node {
	word, _ := shorthand('w', b.ascii)
	return alternation{
		sequence{lookaround{word, true, false}, lookaround{word, false, !b.negated}},
		sequence{lookaround{word, true, true}, lookaround{word, false, b.negated}},
	}
}

func (s sequence) width() (least, most int) {
	for _, item := range s {
		l, m := item.width()
		least, most = min(least+l, unbounded), min(most+m, unbounded)
	}
	return least, most
}

func (a alternation) width() (least, most int) {
	least = unbounded
	for _, branch := range a {
		l, m := branch.width()
		least, most = min(least, l), max(most, m)
	}
	return least, most
}

func (r repeat) width() (least, most int) {
	least, most = r.body.width()
	return min(least*r.least, unbounded), min(most*r.most, unbounded)
}

func (c *capture) width() (least, most int)      { return c.body.width() }
func (a atomic) width() (least, most int)        { return a.body.width() }
func (b backreference) width() (least, most int) { return b.least, b.most }
func (c conditional) width() (least, most int)   { return alternation{c.yes, c.no}.width() }
func (charSet) width() (least, most int)         { return 1, 1 }
func (hole) width() (least, most int)            { return 0, unbounded }
func (lookaround) width() (least, most int)      { return 0, 0 }
func (boundary) width() (least, most int)        { return 0, 0 }
func (anchor) width() (least, most int)          { return 0, 0 }

// Groups returns the number of capturing groups.
func (t *tree) Groups() int { return len(t.names) - 1 }

// GroupIndex returns the number of a named group.
func (t *tree) GroupIndex(name string) (int, bool) {
	index := slices.Index(t.names, name)
	return index, index > 0
}

// Multiline reports whether that flag holds for the whole pattern, as after (?m).
func (t *tree) Multiline() bool { return t.flags&Multiline != 0 }
