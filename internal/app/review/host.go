package review

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// findings is what a change does to one host.
type findings struct {
	changes       []*Change
	units         []*UnitChange
	downloads     []*Download
	refused       []*Caveat
	rotations     []*Rotation
	notPickedUp   []*Caveat
	unmanaged     []*Leftover
	commands      []*Command
	unpredictable []*Caveat
	// relabelling is a digest of how the sides differ in what has no effect. It is 0 if they do not.
	relabelling uint64
}

// comparison is the work on one host.
type comparison struct {
	findings
	old, new           *ir.Program
	oldGraph, newGraph *wiring.Graph
	pairs              []*pair
	// successors maps each old handler to the new one that has its steps.
	successors map[ir.HandlerID]ir.HandlerID
}

func compareHost(old, new *ir.Program) findings {
	c := &comparison{old: old, new: new, oldGraph: wiring.Of(old), newGraph: wiring.Of(new), successors: map[ir.HandlerID]ir.HandlerID{}}
	c.pairs = align(liveSites(c.oldGraph), liveSites(c.newGraph))
	c.relabelling = relabelling(c.oldGraph, c.newGraph)
	for _, p := range c.pairs {
		if p.old != nil && p.new != nil && p.old.Handler != nil {
			c.successors[p.old.Handler.ID] = p.new.Handler.ID
		}
	}
	restoreNames := matchNames(c.pairs)
	defer restoreNames()
	c.compareMachine()
	c.compareBundled()
	c.compareTransition()
	c.compareSnippets("rolec_butane", old.Butane, new.Butane)
	c.compareSnippets("rolec_cloud_config", old.CloudConfig, new.CloudConfig)
	c.compareSnippets("rolec_network_config", present(old.NetworkConfig), present(new.NetworkConfig))
	reissued, answers := c.compareDeclarations(), c.compareAnswers()
	for _, p := range c.pairs {
		c.comparePair(p)
	}
	if len(c.changes) > 0 {
		c.predict(reissued, answers)
	}
	return c.findings
}

func liveSites(graph *wiring.Graph) []*wiring.Site {
	return slices.DeleteFunc(slices.Clone(graph.Sites), graph.Idle)
}

func (c *comparison) oldHandlerName(id ir.HandlerID) string {
	return cmp.Or(c.successors[id], id).String()
}

func (c *comparison) comparePair(p *pair) {
	p.same = p.old != nil && p.new != nil && c.plainlyEqual(p.old, p.new)
	if p.same && p.passes == nil {
		return
	}
	spellBoth := func(wording describe.Wording) (before, after spelling) {
		return spell(p.old, p.new, c.oldHandlerName, wording), spell(p.new, p.old, ir.HandlerID.String, wording)
	}
	before, after := spellBoth(nil)
	isEqual := before.equal(after)
	if wording := describe.WordingOf(slices.Concat(before.exprs, after.exprs)...); len(wording) > 0 && !isEqual {
		before, after = spellBoth(wording)
	}
	change := &Change{Kind: Changed, Title: title(p.latest()), May: p.latest().May()}
	switch {
	case p.old == nil:
		change.Kind = Added
	case p.new == nil:
		change.Kind, before.documents = Removed, summarised(before.documents)
	case isEqual && p.passes == nil:
		return
	case isEqual:
		change.Kind = Moved
	}
	if p.passes != nil {
		order := map[bool]string{true: "comes before", false: "comes after"}
		before.set(order[p.oldAt < p.passes.oldAt], title(p.passes.new))
		after.set(order[p.newAt < p.passes.newAt], title(p.passes.new))
	}
	if task := p.latest().Task; task != nil {
		change.File, change.Line = task.Origin.Pos.File(), task.Origin.Pos.Line
	}
	change.Hunks = hunksBetween(before, after)
	c.changes = append(c.changes, change)
}

// summarised leaves out what a removed task wrote, since that is not taken off the host.
func summarised(documents []document) []document {
	return slices.DeleteFunc(documents, func(d document) bool { return d.label == "content" })
}

// plainlyEqual spares most steps from being put into words.
func (c *comparison) plainlyEqual(old, new *wiring.Site) bool {
	if (old.Task == nil) != (new.Task == nil) || (old.Call == nil) != (new.Call == nil) || old.Path != new.Path {
		return false
	}
	if old.Call != nil {
		before, after := *old.Call, *new.Call
		before.Steps, after.Steps = nil, nil
		if !reflect.DeepEqual(&before, &after) {
			return false
		}
	}
	if old.Task != nil && (!slices.Equal(taskFlags(old.Task), taskFlags(new.Task)) ||
		!slices.Equal(notifiedNames(old.Task, c.oldHandlerName), notifiedNames(new.Task, ir.HandlerID.String))) {
		return false
	}
	return reflect.DeepEqual(old.Step, new.Step) && slices.EqualFunc(old.Within, new.Within, func(a, b wiring.Enclosure) bool {
		return a.Kind == b.Kind && a.Sequel == nil && reflect.DeepEqual(a.Expr, b.Expr)
	})
}
