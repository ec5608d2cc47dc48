package rollout

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/packed"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Target is all that a rollout needs of a host's program, which is little enough to keep for a large fleet.
type Target struct {
	// Program has only its Host, Trust and Redacted, and its plays without their steps.
	Program         *ir.Program
	script, vetting packed.Text
	// asRoot says that some task has become, so that the whole script runs as root.
	asRoot bool
	// reboots says that some task may reboot it.
	reboots bool
	// exchanges are in the order by which its script numbers them.
	exchanges []*exchange
}

// NewTarget takes a program that was compiled with compiler.Options.Rollout, its apply.sh, and what shell.Vetting gives.
func NewTarget(program *ir.Program, script, vetting []byte) Target {
	plays := lists.Map(program.Plays, func(play *ir.Play) *ir.Play {
		return &ir.Play{Number: play.Number, Name: play.Name, Rollout: play.Rollout}
	})
	return Target{
		Program: &ir.Program{Host: program.Host, Trust: program.Trust, Redacted: program.Redacted, Plays: plays},
		script:  packed.Of(script), vetting: packed.Of(vetting),
		asRoot:  walk.Any(walk.Plays(program), func(task *ir.Task) bool { return task.Become }),
		reboots: program.Reboots(), exchanges: exchangesOf(program),
	}
}
