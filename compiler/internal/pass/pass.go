// Package pass finishes a lowered program: it drops what nothing needs, finds
// missing restarts, decides where each handler can run, marks the tasks that owe
// systemd a reload, and checks the result against its platform.
package pass

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Run rewrites the program in place, and returns what is wrong with it.
func Run(p *ir.Program) diag.List {
	prune(p)
	rollUp(p)
	sendErrands(p)
	problems := checkRestarts(p)
	if placeHandlers(p) > 0 {
		prune(p) // a handler that was dropped may have been a variable's only reader
	}
	markReloads(p)
	foldRebootLimits(p)
	for _, errand := range p.Errands() {
		problems = slices.Concat(problems, verify(errand), checkJobs(errand))
	}
	return slices.Concat(problems, verify(p), checkReboots(p), checkBoot(p))
}

// eachAction visits the actions of the program, each with the task that holds it.
func eachAction(p *ir.Program, visit func(*ir.Task, ir.Action)) {
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		for action := range walk.Each[ir.Action](task.Steps) {
			visit(task, action)
		}
	}
}
