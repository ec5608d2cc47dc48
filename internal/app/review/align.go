package review

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// pair is one step on both sides. old is nil if it was added, and new if it was removed.
type pair struct {
	old, new *wiring.Site
	// passes is a step that it has changed places with, where the order can matter.
	passes *pair
	// oldAt and newAt are its places on each side.
	oldAt, newAt int
	// same says that its sides are plainly equal.
	same bool
}

func (p *pair) latest() *wiring.Site { return cmp.Or(p.new, p.old) }

// identity is what is known of a step to find it again on the other side.
type identity struct {
	verb, object, task string
	inHandler          bool
	// detail tells apart the edits of one file, and the calls of one module.
	detail string
}

// likenesses go from the strictest to the loosest: a step that is still alone
// may have a new name, other details, or else a new object.
var likenesses = []func(identity) identity{
	func(id identity) identity { return id },
	func(id identity) identity { id.task = ""; return id },
	func(id identity) identity { id.detail = ""; return id },
	func(id identity) identity { id.detail, id.task = "", ""; return id },
	func(id identity) identity { id.detail, id.object = "", ""; return id },
}

// align returns the pairs in the new side's order, with each removed step where it stood.
func align(old, new []*wiring.Site) []*pair {
	oldIDs, newIDs := identify(old), identify(new)
	pairs, byOld := make([]*pair, len(new)), make([]*pair, len(old))
	for i, site := range new {
		pairs[i] = &pair{new: site, newAt: i}
	}
	for _, like := range likenesses {
		alone := map[identity][]int{}
		for i, id := range oldIDs {
			if byOld[i] == nil {
				alone[like(id)] = append(alone[like(id)], i)
			}
		}
		for i := 0; i < len(pairs) && len(alone) > 0; i++ {
			if id := like(newIDs[i]); pairs[i].old == nil && len(alone[id]) > 0 {
				at := alone[id][0]
				pairs[i].old, pairs[i].oldAt, byOld[at], alone[id] = old[at], at, pairs[i], alone[id][1:]
			}
		}
	}
	markMoves(slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool { return p.old == nil }))
	for i := range old {
		if byOld[i] == nil {
			byOld[i] = &pair{old: old[i], oldAt: i}
			at := 0
			if i > 0 {
				at = slices.Index(pairs, byOld[i-1]) + 1
			}
			pairs = slices.Insert(pairs, at, byOld[i])
		}
	}
	return pairs
}

func identify(sites []*wiring.Site) []identity {
	ids := make([]identity, len(sites))
	for i, site := range sites {
		verb, object := headline(site)
		ids[i] = identity{verb: verb, object: knownParts(object), inHandler: site.Handler != nil}
		if edit, ok := site.Step.(*ir.Edit); ok {
			if job, ok := edit.Change.(*ir.CronEntry); ok {
				ids[i].object += knownParts(job.Name)
			}
			inputs, _ := ir.Operands(site.Step)
			for _, input := range inputs {
				ids[i].detail += knownParts(*input) + "\x00"
			}
		}
		if module, ok := site.Step.(*ir.Module); ok {
			ids[i].detail = knownParts(module.Arguments)
		}
		if site.Task != nil {
			ids[i].task = site.Task.Origin.Name
		}
	}
	return ids
}

// knownParts leaves out the names of variables, which may differ between the sides.
func knownParts(e ir.Expr) string {
	text, known := ir.Known(e)
	if !known {
		for piece := range walk.Parts[ir.Text](e) {
			text += string(piece) + "\x00"
		}
	}
	return text
}

// markMoves blames a change of order on the fewest steps.
func markMoves(both []*pair) {
	byOldPlace := func(a, b *pair) int { return a.oldAt - b.oldAt }
	if slices.IsSortedFunc(both, byOldPlace) {
		return
	}
	places := func(pairs []*pair) []string {
		return lists.Map(pairs, func(p *pair) string { return strconv.Itoa(p.oldAt) })
	}
	for _, diff := range lcs.DiffLines(places(slices.SortedFunc(slices.Values(both), byOldPlace)), places(both)) {
		for _, moved := range both[diff.ReplStart:diff.ReplEnd] {
			for _, other := range both {
				swapped := (other.oldAt < moved.oldAt) != (other.newAt < moved.newAt)
				// Of those that it passed, the nearest to its new place is named.
				if swapped && (moved.passes == nil || other.newAt < moved.newAt) && !commute(moved.new, other.new) {
					moved.passes = other
				}
			}
		}
	}
}

// commute reports whether two steps do the same in either order.
func commute(a, b *wiring.Site) bool {
	first, second := footprint(a), footprint(b)
	if first.Unbounded || second.Unbounded {
		return isInert(a) || isInert(b)
	}
	return !clash(first.Writes, slices.Concat(second.Reads, second.Writes)) && !clash(second.Writes, first.Reads)
}

func isInert(site *wiring.Site) bool {
	return walk.Is[*ir.Print](site.Step) || walk.Is[*ir.Set](site.Step)
}

func footprint(site *wiring.Site) ir.Footprint {
	switch step := site.Step.(type) {
	case *ir.Fail, *ir.Leave, *ir.Call:
		return ir.Footprint{Unbounded: true} // It can end the run.
	case *ir.Unit:
		return ir.Footprint{Unbounded: true} // Even enabling reads the unit's files.
	case ir.Action:
		found := step.Footprint()
		if site.Path != "" {
			found.Writes = ir.Texts(site.Path)
		}
		if namesAnAccount(step) {
			found.Reads = append(slices.Clip(found.Reads), ir.Texts("/etc/passwd", "/etc/group")...)
		}
		return found
	}
	return ir.Footprint{}
}

func namesAnAccount(action ir.Action) bool {
	owners := attributesOf(action)
	return slices.ContainsFunc([]ir.Expr{owners.Owner, owners.Group}, func(name ir.Expr) bool { return name != nil && name != ir.Text("root") })
}

func clash(these, those []ir.Expr) bool {
	for _, this := range these {
		for _, that := range those {
			a, aIsKnown := wiring.TreeOf(this)
			b, bIsKnown := wiring.TreeOf(that)
			if !aIsKnown || !bIsKnown || filetree.Overlap(a, b) {
				return true
			}
		}
	}
	return false
}
