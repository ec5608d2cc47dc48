package lower

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Draw implements templar.Scope. The number is kept in a variable, so that all that uses one draw agrees.
func (s *scope) Draw(count int64, from value.Source) (value.Value, error) {
	drawn := &ir.Var{Name: "random", Of: ir.Int}
	s.draws++
	var step ir.Step = &ir.Probe{Property: ir.Chance, Of: ir.Number(count), Into: drawn}
	if !s.inTask {
		step = &ir.Task{Origin: ir.Origin{Name: from.What, Pos: from.Pos}, Aside: true, Steps: []ir.Step{step}}
	}
	if s.out != nil { // Before the plays, any run-time value is refused.
		s.beside(step)
	}
	return value.FromExpr(drawn, from), nil
}

// forgetDraws ends a template, before which so many variables were known and numbers drawn.
// Ansible renders a variable once for each template, so the next one that reads it draws again.
func (s *scope) forgetDraws(known, draws int) {
	if s.draws != draws {
		s.known = s.known[:min(known, len(s.known))]
	}
}
