package ir

// Probe reads one property of the node into a variable. It changes nothing,
// so one whose variable is never read is dropped.
type Probe struct {
	Property Property
	// Of is the path or name that the property belongs to, if it needs one.
	Of   Expr
	Into *Var
}

// Property is something that a Probe can read.
type Property uint8

// The properties.
const (
	// PathExists is a Bool. It follows symbolic links.
	PathExists Property = iota
)

// Footprint implements Action.
func (p *Probe) Footprint() Footprint { return Footprint{Reads: paths(p.Of)} }

func (p *Probe) operands(v *operandVisitor) {
	v.in(&p.Of)
	v.out(&p.Into)
}
