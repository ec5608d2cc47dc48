package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// Data is a value of which only the node knows even the type, such as parsed JSON.
// Whatever needs one type takes it for that, and the node fails if it is of another.
type Data struct {
	Expr ir.Expr
	From Source
}

func (Data) TypeName() string { return "run-time value" }

// NoneData is None as an expression.
var NoneData = ir.OpLiteral.Of(ir.Text("null"))

// IsData reports whether v is a Data.
func IsData(v Value) bool {
	_, ok := v.(Data)
	return ok
}

// Apply returns an operator applied to d and further arguments.
func (d Data) Apply(op ir.Op, more ...ir.Expr) ir.Expr {
	if secret, ok := d.Expr.(*ir.Secret); ok && slices.Contains(asText, op) {
		return &ir.Secret{Of: ir.String, Name: secret.Name, Fingerprint: secret.Fingerprint}
	}
	return op.Of(append([]ir.Expr{d.Expr}, more...)...)
}

// asText lists the operators that leave a string as it is. A withheld secret keeps its fingerprint through them.
var asText = []ir.Op{ir.OpAsString, ir.OpText, ir.OpPrinted, ir.OpShown}

// To is Apply, with the result as a value.
func (d Data) To(op ir.Op, more ...ir.Expr) Value { return FromExpr(d.Apply(op, more...), d.From) }

// Items returns what a loop over d goes through.
func (d Data) Items() *Series { return ListIn(d.Apply(ir.OpIterate), d.From) }

// List is Items for a value that must be a list.
func (d Data) List() *Series { return ListIn(d.Apply(ir.OpAsList), d.From) }

// IsOfType returns whether v has one of Python's types. It is an ir.Truth if that is known.
func IsOfType(v Value, names ...string) ir.Expr {
	switch v := v.(type) {
	case Data:
		if len(names) == 1 {
			return ir.OpEqual.Of(v.Apply(ir.OpKind), ir.Text(names[0]))
		}
		return ir.OpHas.Of(ir.Texts(names...), v.Apply(ir.OpKind))
	case *Choice:
		return ir.Select(v.If, IsOfType(v.Then, names...), IsOfType(v.Else, names...))
	}
	return ir.Truth(slices.Contains(names, v.TypeName()))
}

// AsNumber returns a Data as the integer or the float that it must be, and any other value as it is.
func AsNumber(v Value) Value {
	d, ok := v.(Data)
	if !ok {
		return v
	}
	return Choose(IsOfType(d, "float"), d.To(ir.OpAsFloat), d.To(ir.OpAsInt), d.From)
}

// OnNode returns an operator applied to values as Data, and then to further arguments.
func OnNode(op ir.Op, operands []Value, more ...ir.Expr) (Value, error) {
	args := make([]ir.Expr, len(operands), len(operands)+len(more))
	for i, operand := range operands {
		var err error
		args[i], err = ToData(operand)
		if err != nil {
			return nil, err
		}
	}
	return FromExpr(op.Of(append(args, more...)...), SourceOf(operands...)), nil
}

// HoldsData reports whether v is Data, or has some among its alternatives or at any depth.
func HoldsData(v Value) bool {
	return AnySide(v, func(side Value) bool {
		switch side := side.(type) {
		case *List:
			return slices.ContainsFunc(side.Items(), HoldsData)
		case *Dict:
			return HoldsData(side.Values())
		case *Series:
			return HoldsData(side.Sample())
		}
		return IsData(side)
	})
}
