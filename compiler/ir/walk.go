package ir

import (
	"slices"
	"sync"
)

// operandVisitor gathers a step's operands by address, so that a pass can
// replace them. It leaves out those that are nil.
type operandVisitor struct {
	inputs  []*Expr
	outputs []**Var
}

// spareVisitors saves an allocation for each step of each pass.
var spareVisitors = sync.Pool{New: func() any { return new(operandVisitor) }}

func (v *operandVisitor) in(inputs ...*Expr) {
	for _, input := range inputs {
		if *input != nil {
			v.inputs = append(v.inputs, input)
		}
	}
}

func (v *operandVisitor) out(outputs ...**Var) {
	for _, output := range outputs {
		if *output != nil {
			v.outputs = append(v.outputs, output)
		}
	}
}

// Operands returns the addresses of the expressions that a step evaluates and
// of the variables that it sets, leaving out those of the steps inside it.
func Operands(step Step) (inputs []*Expr, outputs []**Var) {
	v := operandsOf(step)
	defer spareVisitors.Put(v)
	return append(inputs, v.inputs...), append(outputs, v.outputs...)
}

// AllInputs reports whether each input that [Operands] would return passes a test.
// It stops at the first that does not, and allocates nothing.
func AllInputs(step Step, passes func(*Expr) bool) bool {
	v := operandsOf(step)
	defer spareVisitors.Put(v)
	for _, input := range v.inputs {
		if !passes(input) {
			return false
		}
	}
	return true
}

func operandsOf(step Step) *operandVisitor {
	v := spareVisitors.Get().(*operandVisitor)
	v.inputs, v.outputs = v.inputs[:0], v.outputs[:0]
	step.operands(v)
	return v
}

// Bodies returns the addresses of the lists of steps directly inside a step.
func Bodies(step Step) []*[]Step {
	switch step := step.(type) {
	case *Task:
		return []*[]Step{&step.Steps}
	case *Call:
		return []*[]Step{&step.Steps}
	case *If:
		return []*[]Step{&step.Then, &step.Else}
	case *Each:
		return []*[]Step{&step.Steps}
	case *Try:
		return []*[]Step{&step.Steps, &step.Rescue, &step.Always}
	case *Flush:
		bodies := make([]*[]Step, len(step.Handlers))
		for i, handler := range step.Handlers {
			bodies[i] = &handler.Steps
		}
		return bodies
	}
	return nil
}

// Walk visits steps in written order, and the steps inside each one for which
// visit returns true.
func Walk(steps []Step, visit func(Step) bool) {
	for _, step := range steps {
		if !visit(step) {
			continue
		}
		switch step := step.(type) { // Most steps are of these kinds, which need no list of their bodies.
		case *Task:
			Walk(step.Steps, visit)
		case *Call:
			Walk(step.Steps, visit)
		default:
			for _, body := range Bodies(step) {
				Walk(*body, visit)
			}
		}
	}
}

// Walk visits the steps of every play, as the function Walk does.
func (p *Program) Walk(visit func(Step) bool) {
	for _, play := range p.Plays {
		Walk(play.Steps, visit)
	}
}

// AllParts reports whether an expression and all of its parts pass a test. It
// stops at the first that does not.
func AllParts(e Expr, passes func(Expr) bool) bool {
	if e == nil {
		return true
	} else if !passes(e) {
		return false
	}
	for _, part := range e.parts() {
		if !AllParts(part, passes) {
			return false
		}
	}
	return true
}

// WalkExpr visits an expression and all of its parts.
func WalkExpr(e Expr, visit func(Expr)) {
	AllParts(e, func(part Expr) bool {
		visit(part)
		return true
	})
}

// Parts returns the expressions directly inside e. The slice must not be changed.
func Parts(e Expr) []Expr { return e.parts() }

// Reads returns the variables that e reads, leaving out those that it gives their values.
func Reads(e Expr) (read []*Var) {
	var own []*Var
	WalkExpr(e, func(part Expr) {
		own = append(own, boundBy(part)...)
		if v, ok := part.(*Var); ok && !slices.Contains(own, v) {
			read = append(read, v)
		}
	})
	return read
}

// boundBy returns the variables that the outermost operation of e gives their values.
func boundBy(e Expr) []*Var {
	switch e := e.(type) {
	case *Collect:
		return []*Var{e.Index}
	case *Scan:
		return []*Var{e.Index, e.State}
	case *With:
		return []*Var{e.Name}
	}
	return nil
}
