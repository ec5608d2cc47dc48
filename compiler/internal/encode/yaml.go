package encode

import (
	"math"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Layout says which lists and dicts are written in brackets.
type Layout uint8

// The layouts, which are PyYAML's default_flow_style None, False and True.
const (
	FlowLeaves Layout = iota // those that hold only scalars
	Block                    // only the empty ones
	Flow                     // all
)

// YAMLOptions are the options of PyYAML's dump.
type YAMLOptions struct {
	Layout Layout
	// Indent is from 2 to 9. Any other stands for 2.
	Indent int
	// Width is the column past which lines fold. A negative one has no limit,
	// and one of up to twice Indent stands for 80.
	Width int
	// Style is tried for every scalar.
	Style                      Style
	SortKeys                   bool
	ExplicitStart, ExplicitEnd bool
}

// settled returns the options with the indent and the width that they stand for.
func (o YAMLOptions) settled() YAMLOptions {
	if o.Indent < 2 || o.Indent > 9 {
		o.Indent = 2
	}
	if o.Width < 0 {
		o.Width = -1
	} else if o.Width <= 2*o.Indent {
		o.Width = 80
	}
	return o
}

// YAML returns v as PyYAML writes it when it is built with LibYAML, except that
// a value that appears twice is written twice and never as an alias. All of v
// must be known.
func YAML(v value.Value, options YAMLOptions) (string, error) {
	options = options.settled()
	if options.Width < 0 {
		options.Width = math.MaxInt
	}
	w := &yamlWriter{YAMLOptions: options, page: page{afterSpace: true, inMargin: true}}
	if options.ExplicitStart {
		w.token("---")
	}
	if err := w.node(v, place{margin: -1}); err != nil {
		return "", err
	}
	w.startLine(0)
	if options.ExplicitEnd || w.openEnded {
		w.token("...")
		w.startLine(0)
	}
	return w.out.String(), nil
}

// YAMLOnNode is YAML for a value with run-time parts. The node writes all of it,
// since any part can move the line breaks and brackets of the others.
func YAMLOnNode(v value.Value, options YAMLOptions) (ir.Expr, error) {
	if err := value.MeasureWhole(v).Err(); err != nil {
		return nil, err
	}
	held, err := value.ToData(withoutOmit(v))
	if err != nil {
		return nil, err
	}
	o := options.settled()
	layout := [...]ir.Text{FlowLeaves: "leaves", Block: "block", Flow: "flow"}[o.Layout]
	return ir.OpToYAML.Of(held, layout, ir.Number(o.Indent), ir.Number(o.Width), ir.Text(o.Style),
		ir.Truth(o.SortKeys), ir.Truth(o.ExplicitStart), ir.Truth(o.ExplicitEnd)), nil
}

// withoutOmit puts an error in the place of omit, which the node would leave out.
func withoutOmit(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Omit:
		_, err := newScalar(v)
		return value.Invalid{Err: value.At(diag.Pos{}, err)}
	case *value.List:
		return v.Map(withoutOmit)
	case *value.Dict:
		return v.Map(withoutOmit)
	case *value.Choice:
		return value.Choose(v.If, withoutOmit(v.Then), withoutOmit(v.Else), v.From)
	}
	return v
}

type yamlWriter struct {
	YAMLOptions
	page
	// openEnded is set when the last block scalar keeps its trailing blank lines.
	openEnded bool
}

// place is where a node stands in its parent.
type place struct {
	margin    int // the parent's; -1 at the top
	depth     int
	inFlow    bool
	inMapping bool
	shortKey  bool // a key with no "?", which must fit one line
}

// inside returns the place of a child of the node at p.
func (w *yamlWriter) inside(p place, flow bool) place {
	child := place{margin: max(p.margin, 0) + w.Indent, depth: p.depth + 1, inFlow: flow}
	if p.margin < 0 && !flow {
		child.margin = 0
	}
	return child
}

func (w *yamlWriter) node(v value.Value, at place) error {
	if err := checkBounds(at.depth, w.out.Len()); err != nil {
		return err
	}
	switch v := v.(type) {
	case *value.List:
		return w.list(v.Items(), at)
	case *value.Dict, *value.View:
		dict, err := value.AsDict(v)
		if err != nil {
			return err
		}
		return w.dict(dict, at)
	}
	s, err := newScalar(v)
	if err == nil {
		w.scalar(s, at)
	}
	return err
}

func (w *yamlWriter) flows(children []value.Value, at place) bool {
	isContainer := func(v value.Value) bool { return slices.Contains([]string{"list", "tuple", "dict"}, v.TypeName()) }
	return at.inFlow || len(children) == 0 || w.Layout == Flow ||
		w.Layout == FlowLeaves && w.Style == Plain && !slices.ContainsFunc(children, isContainer)
}

func (w *yamlWriter) list(items []value.Value, at place) error {
	if w.flows(items, at) {
		inner := w.inside(at, true)
		return w.brackets("[", "]", len(items), inner, func(i int) error { return w.node(items[i], inner) })
	}
	inner := w.inside(at, false)
	if at.inMapping && !w.inMargin {
		inner.margin = at.margin // the dashes stand under the key
	}
	for _, item := range items {
		w.startLine(inner.margin)
		w.bullet("-")
		if err := w.node(item, inner); err != nil {
			return err
		}
	}
	return nil
}

func (w *yamlWriter) dict(dict *value.Dict, at place) error {
	keys := dict.Keys()
	if w.SortKeys {
		keys = sortedKeys(dict)
	}
	items := make([]value.Value, len(keys))
	for i, key := range keys {
		items[i], _ = dict.Get(key)
	}
	inner := w.inside(at, w.flows(items, at))
	inner.inMapping = true
	if inner.inFlow {
		return w.brackets("{", "}", len(keys), inner, func(i int) error { return w.pair(keys[i], items[i], inner) })
	}
	for i, key := range keys {
		w.startLine(inner.margin)
		if err := w.pair(key, items[i], inner); err != nil {
			return err
		}
	}
	return nil
}

func (w *yamlWriter) brackets(open, end string, count int, inner place, item func(int) error) error {
	w.token(open)
	w.afterSpace = true
	for i := range count {
		if i > 0 {
			w.write(",")
		}
		if w.column > w.Width {
			w.startLine(inner.margin)
		}
		if err := item(i); err != nil {
			return err
		}
	}
	w.write(end)
	return nil
}

const maxShortKey = 128

func (w *yamlWriter) pair(key, item value.Value, at place) error {
	name, err := newScalar(key)
	if err != nil {
		return err
	}
	switch {
	case !name.multiline() && len(name.text) <= maxShortKey:
		short := at
		short.shortKey = true
		w.scalar(name, short)
		w.write(":")
	case at.inFlow:
		w.token("?")
		w.scalar(name, at)
		if w.column > w.Width {
			w.startLine(at.margin)
		}
		w.token(":")
	default:
		w.bullet("?")
		w.scalar(name, at)
		w.startLine(at.margin)
		w.bullet(":")
	}
	return w.node(item, at)
}
