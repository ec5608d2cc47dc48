package facts

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// node is a machine at the moment when one task gathers its facts.
type node struct {
	Machine
	Request
	probe func(...ir.Step)
	// from is the source of the fact being found, and probed says that it needs a probe.
	from   value.Source
	probed bool
	asked  map[question]*ir.Probe
	// isClone serves cloneTests.
	isClone []ir.Expr
	// checked is what require has had the node check.
	checked []ir.Expr
	// verified lists the saved values that it compares.
	verified []Path
	// listing says that the fact being found is a part of the whole. require then only adds to required.
	listing  bool
	required []requirement
}

type question struct {
	property ir.Property
	of       ir.Expr
}

func newNode(m Machine, probe func(...ir.Step), pos diag.Pos) *node {
	return &node{Machine: m, probe: probe, from: value.Source{Pos: pos}, asked: map[question]*ir.Probe{}}
}

// ask has the node answer a question, once. The variables are those of the first time.
func (n *node) ask(q question, into, status *ir.Var) *ir.Probe {
	n.probed = true
	if n.asked[q] == nil {
		n.asked[q] = &ir.Probe{Property: q.property, Of: q.of, Into: into, Status: status}
		if n.probe != nil {
			step := *n.asked[q] // Later passes change a step.
			n.probe(&step)
		}
	}
	return n.asked[q]
}

// byName returns a mapping whose keys only the node can list. It keeps each
// answer, so that two tests of one fact are seen to be the same.
func byName(what string, get func(key string) value.Value, whole func() value.Data) *value.View {
	answers := map[string]value.Value{}
	return &value.View{
		Get: func(key string) value.Value {
			if answers[key] == nil {
				answers[key] = get(key)
			}
			return answers[key]
		},
		Keys:  func() ([]string, error) { return nil, Unlisted(what) },
		Whole: whole,
	}
}

// Unlisted returns the error for needing the keys of a mapping that only the node can list.
func Unlisted(what string) error {
	err := value.Refuse("the keys of %s must be known at compile time here, but only the node knows them", what).WithHint("name each key that you need")
	err.Unlistable = true
	return err
}

// partial returns a record with all the keys that Ansible gives it, of which rolec has only some fields.
func partial(what, keys string, fields *value.Dict) *value.View {
	names := strings.Fields(keys)
	return &value.View{Keys: func() ([]string, error) { return names, nil }, Get: func(key string) value.Value {
		if field, ok := fields.Get(value.String(key)); ok {
			return field
		}
		return noField(what, key, slices.Contains(names, key))
	}}
}

func noField(what, key string, ansibleHasIt bool) value.Value {
	if ansibleHasIt {
		return value.Invalid{Err: value.Refuse("rolec does not provide the field %q of %s", key, what).WithHint("find it with a command, and register that")}
	}
	return value.Missing("there is no field %q in %s", key, what)
}

func absent(field string) value.Value {
	return value.Missing("the fact has no field %q on this node", field)
}

// empty returns a mapping with no keys, which says why when one is used.
func empty(why string) *value.View {
	return &value.View{
		Get:  func(string) value.Value { return value.Missing("%s", why) },
		Keys: func() ([]string, error) { return nil, nil },
	}
}
