package value

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

var trueWords, falseWords = strings.Fields("y yes on 1 1.0 true t"), strings.Fields("n no off 0 0.0 false f")

// Boolean reads a known value as Ansible reads a boolean option or keyword.
func Boolean(v Value) (bool, error) {
	if on, ok := v.(Bool); ok {
		return bool(on), nil
	}
	text, err := KnownText(v, "a boolean setting")
	if err != nil {
		return false, err
	}
	if word := strings.ToLower(strings.TrimSpace(text)); slices.Contains(trueWords, word) || slices.Contains(falseWords, word) {
		return slices.Contains(trueWords, word), nil
	}
	return false, Raise("%q is not a boolean", text).WithHint("write true or false")
}

// BooleanOnNode is Boolean for a text that the node computes.
func BooleanOnNode(text ir.Expr) ir.Expr {
	word := ir.OpLower.Of(text)
	return ir.Or(ir.OpHas.Of(ir.Texts(trueWords...), word),
		ir.And(ir.Not(ir.OpHas.Of(ir.Texts(falseWords...), word)), Abort(Raise("the value of an option is not a boolean"), ir.Bool)))
}
