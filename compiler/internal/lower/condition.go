package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Condition evaluates one condition.
func (s *scope) Condition(node *yaml.Node) (ir.Expr, error) {
	s.falseTexts.read = nil
	v, err := s.Expression(node)
	if err != nil {
		return nil, err
	}
	if cond, ok := s.underOldFacts(node, v); ok {
		return cond, nil
	}
	cond, err := value.Convert(v, ir.Bool, func(v value.Value) (ir.Expr, error) {
		if v.TypeName() == "bool" || value.IsSecret(v) {
			return value.Truth(v)
		} else if d, ok := v.(value.Data); ok {
			return d.Apply(ir.OpAsBool), nil
		}
		if v == (value.Omit{}) {
			return nil, value.Raise("a condition cannot be omit").WithHint("give it the default true or false")
		}
		// Old releases read such text as an expression in some places and as true in others.
		if isFalseText(v) {
			return nil, value.Refuse("this condition is the text %q, not a boolean", v).WithHint(`add "| bool"`)
		}
		s.Warn(diag.Warnf("non-boolean-condition", node.Pos, "this condition is %s, which Ansible no longer takes for a boolean", value.AType(v)).
			WithHint(`say what is meant, with "| bool", "| length > 0" or "is truthy"`))
		return value.Truth(v)
	})
	if err != nil {
		return nil, value.At(node.Pos, err)
	}
	return s.Decided(cond), nil
}

// term is one of several conditions that must all hold.
type term struct {
	// node is nil if an earlier condition, which rolec cannot evaluate, may be false too.
	node *yaml.Node
	cond ir.Expr
}

// terms lists conditions in order, but for those that are known to hold.
type terms []term

func (t terms) all() ir.Expr {
	all := ir.Expr(ir.Truth(true))
	for _, term := range t {
		all = ir.And(all, term.cond)
	}
	return all
}

// conditions evaluates conditions that must all hold.
func (s *scope) conditions(nodes []*yaml.Node) (ir.Expr, error) {
	terms, err := s.terms(nodes)
	if err != nil {
		return nil, err
	}
	return terms.all(), nil
}

// terms evaluates conditions up to one that never holds. Before such a one, what
// rolec cannot evaluate is no error, since it decides nothing.
func (s *scope) terms(nodes []*yaml.Node) (terms, error) {
	outer := s.assumed
	defer func() { s.assumed = outer }()
	var found terms
	for i, node := range nodes {
		cond, err := s.Condition(node)
		switch {
		case value.IsRaised(err) && len(found) > 0:
			return append(found, term{node, value.Abort(err, ir.Bool)}), nil
		case err != nil && !value.IsRaised(err) && s.anyIsFalse(nodes[i+1:]):
			return append(found, term{nil, ir.Truth(false)}), nil
		case err != nil:
			return nil, err
		case ir.Never(cond):
			return append(found, term{node, cond}), nil
		case cond != ir.Truth(true):
			found = append(found, term{node, cond})
			s.assume(cond, true)
		}
	}
	return found, nil
}

func (s *scope) anyIsFalse(nodes []*yaml.Node) bool {
	return slices.ContainsFunc(nodes, func(node *yaml.Node) bool {
		cond, err := s.Condition(node)
		return err == nil && ir.Never(cond)
	})
}

// firstFalse returns the first of the conditions that does not hold, as it is written, given that there is one.
func (r *taskRun) firstFalse(t terms) value.Value {
	switch {
	// In a loop on the node, a later pass changes what a condition has read.
	case len(t) == 0 || t[0].node == nil || len(t) > 1 && r.iteration != nil:
		return value.Invalid{Err: value.Refuse("rolec cannot tell false_condition here").WithHint("test the conditions themselves")}
	case len(t) == 1:
		return t[0].node.Plain()
	}
	return &value.Choice{If: t[0].cond, Then: r.firstFalse(t[1:]), Else: t[0].node.Plain(), From: r.resultSource()}
}
