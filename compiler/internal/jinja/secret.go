package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

// run takes inputs as Function.bind returns them, of which so many are to be
// admitted. It keeps withheld secrets from a function that never thought of them.
func (c Call) run(inputs []value.Value, admit int, names []value.Value) (value.Value, error) {
	given := slices.Concat(inputs, names)
	admitted := given[:admit]
	if c.function.Accepts&Secret != 0 {
		admitted = admitted[1:]
	}
	if first := slices.IndexFunc(admitted, value.IsSecret); first >= 0 {
		if err := value.Fault(admitted...); err != nil && c.function.Accepts&(Undefined|UndefinedArgs) == 0 {
			return nil, err
		} else if c.changesOperand() {
			return nil, value.NotKnown(admitted[first], "an argument of "+c.Name)
		}
		return value.Derive(c.Name+c.function.Version, given...), nil
	}
	if result, ok := c.aroundSecrets(given, admit, names); ok {
		return result, nil
	}
	result, err := c.runAnywhere(inputs, admit, names)
	if err == nil || c.changesOperand() {
		return result, err
	}
	// A secret inside a list or dict may well have the type that was wanted.
	mistyped := value.At(diag.Pos{}, err).Kind == value.Raised && slices.ContainsFunc(given, isContainer)
	if (mistyped || value.IsNotKnown(err)) && value.HoldsSecret(given...) {
		return value.Derive(c.Name+c.function.Version, given...), nil
	}
	return nil, err
}

// aroundSecrets runs a Layout function on an operand that is known but for secrets.
func (c Call) aroundSecrets(given []value.Value, admit int, names []value.Value) (value.Value, bool) {
	if !c.function.Layout {
		return nil, false
	}
	var tokens value.Tokens
	operand, ok := tokens.Hide(given[0])
	if !ok {
		return nil, false
	}
	result, err := c.runKnown(slices.Concat([]value.Value{operand}, given[1:len(given)-len(names)]), admit, names)
	text, isText := result.(value.String)
	return value.FromExpr(tokens.Restore(string(text), c.Name, given[1:]...), value.SourceOf(given[0])), err == nil && isText
}

func (c *Call) changesOperand() bool { return c.function.selects && isMutator(c.Name) }
