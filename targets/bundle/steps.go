package bundle

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// rewrite replaces each step of a program, innermost first, by the steps that replace returns.
func rewrite(program *ir.Program, replace func(ir.Step) []ir.Step) {
	seen := map[*[]ir.Step]bool{}
	var visit func(*[]ir.Step)
	visit = func(body *[]ir.Step) {
		if seen[body] {
			return
		}
		seen[body] = true
		var steps []ir.Step
		for _, step := range *body {
			for _, inner := range ir.Bodies(step) {
				visit(inner)
			}
			steps = append(steps, replace(step)...)
		}
		*body = steps
	}
	for _, play := range program.Plays {
		visit(&play.Steps)
	}
}

// isCertain reports whether every run takes a step, and fails if the step does.
func isCertain(site *wiring.Site) bool {
	return len(site.Within) == 0 && site.Handler == nil && !site.Task.IgnoreErrors && (site.Call == nil || site.Call.FailedWhen == nil)
}
