package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Recall has Gather take saved facts in place of asking the node.
type Recall struct {
	Values Values
	// Instead says whether a saved fact must not be used, and what stands for it. If that is nil, it is gathered as any other.
	Instead func(fact string) (other value.Value, replaced bool)
	// Used is told of each value that is read.
	Used func(Path)
	// Verifies has the node compare those as it gathers, since earlier tasks may have changed them.
	Verifies bool
}

// recalled returns a saved fact, or nil. A list of all facts is the node's own.
func (n *node) recalled(name string) value.Value {
	if n.Recall == nil || n.listing || !n.Recall.Values.Has(name) {
		return nil
	} else if other, replaced := n.Recall.Instead(name); replaced {
		return other
	}
	switch own := n.use(anchor(name)); {
	case isLink(name):
		return n.recalledLink(name)
	case !IsRoute(name):
		return own
	case own == value.String(""):
		return empty("no address found: " + Prefix + name + " is empty in the saved facts of " + n.Host)
	}
	return n.recalledFields(name, "", routeFields[name])
}

// recalledFields returns a dict whose fields count as used only once they are read.
func (n *node) recalledFields(fact, prefix string, fields []string) *value.Dict {
	dict := value.NewDict()
	for _, field := range fields {
		path := Path{fact, field}
		key, isBelow := strings.CutPrefix(field, prefix)
		if _, isSaved := n.Recall.Values[path]; isSaved && isBelow {
			dict.With(key, value.Defer(func() value.Value { return n.use(path) }))
		}
	}
	return dict
}

// recalledLink returns an interface, of which only some fields are saved.
func (n *node) recalledLink(name string) value.Value {
	from := n.from
	onNode := func() document {
		n.from = from
		return n.links().field(name)
	}
	view := byName(link.what, func(key string) value.Value {
		if _, isSaved := n.Recall.Values[Path{name, key}]; isSaved {
			return n.use(Path{name, key})
		} else if key == "ipv4" {
			return n.recalledFields(name, "ipv4.", linkFields)
		}
		return n.own(Path{name, key}.String(), link.field(onNode(), key))
	}, nil)
	if n.probe != nil {
		view.Whole = func() value.Data { return onNode().data() }
	}
	return view
}

func (n *node) use(path Path) value.Value {
	saved := n.Recall.Values[path]
	n.Recall.Used(path)
	if n.Recall.Verifies && n.probe != nil && !slices.Contains(n.verified, path) {
		n.verified = append(n.verified, path)
		found := n.found(path)
		problem := ir.Concat(ir.Text(path.String()+` was saved as "`+saved+`", but is now "`), found, ir.Text(`": run rolec facts, and build again`))
		n.probe(&ir.If{Cond: ir.Not(ir.OpEqual.Of(found, ir.Text(saved))), Then: []ir.Step{&ir.Fail{Message: problem}}})
	}
	return path.Typed(saved)
}

// found returns the text that the node has for a saved value.
func (n *node) found(path Path) ir.Expr {
	return textAt(n.gathered(path.Fact), path.keys(), func(text ir.Expr) ir.Expr { return text })
}

// Reliance says how far a compilation depends on a saved value of a host.
type Reliance uint8

// The kinds of Reliance.
const (
	// IfPresent is for a value that another host may have read. The node may lack it, but not have another.
	IfPresent Reliance = iota + 1
	Fully
)

// Identity returns what other hosts read of a host as a rule: its name and its addresses.
// No program can tell what those do read, as a limit may leave them out.
func (v Values) Identity() map[Path]Reliance {
	address := anchor("default_ipv4")
	relied := map[Path]Reliance{anchor("hostname"): Fully, address: Fully}
	for path, text := range v {
		if (path.Field == "ipv4.address" || path == anchor("default_ipv6")) && text != "" && text != v[address] {
			relied[path] = IfPresent
		}
	}
	return relied
}

// Expect returns the check of those saved values that are relied on.
func (m Machine) Expect(saved Values, relied map[Path]Reliance) *ir.Expectation {
	expected := &ir.Expectation{}
	n := newNode(m, func(steps ...ir.Step) { expected.Probes = append(expected.Probes, steps...) }, diag.Pos{})
	for _, path := range SortedPaths(relied) {
		if text, isSaved := saved[path]; isSaved {
			expected.Facts = append(expected.Facts, ir.ExpectedFact{Name: path.String(), Saved: text, Found: n.found(path), Optional: relied[path] == IfPresent})
		}
	}
	return expected
}

// SortedPaths returns the keys of a map.
func SortedPaths[M ~map[Path]V, V any](byPath M) []Path {
	return slices.SortedFunc(maps.Keys(byPath), func(a, b Path) int {
		return cmp.Or(cmp.Compare(a.Fact, b.Fact), cmp.Compare(a.Field, b.Field))
	})
}
