package pass

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// checkReboots refuses a task that could reboot twice. After a reboot a run goes on
// at the start of the task, which would not know how far it had come.
func checkReboots(p *ir.Program) (problems diag.List) {
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		if mostReboots(task.Steps) > 1 {
			problems.Add(diag.Errorf(task.Origin.Pos, "rolec cannot repeat a reboot within one task").Because(diag.Unsupported).
				WithHint("remove its loop, retries and until; to wait for the host, use test_command and reboot_timeout, and to reboot twice, write two tasks"))
		}
	}
	return problems
}

// mostReboots counts those on the worst way through steps, taking a loop to have two turns.
func mostReboots(steps []ir.Step) (count int) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Reboot:
			count++
		case *ir.If:
			count += max(mostReboots(step.Then), mostReboots(step.Else))
		case *ir.Each:
			count += 2 * mostReboots(step.Steps)
		case *ir.Call:
			once := mostReboots(step.Steps)
			count += once
			if step.Retry != nil {
				count += once
			}
		}
	}
	return count
}

// foldRebootLimits turns a call's time limit into a bound on the waits of its reboot.
// No process could keep that time, as none outlasts the reboot.
func foldRebootLimits(p *ir.Program) {
	for call := range walk.Each[*ir.Call](walk.Plays(p)) {
		if call.Limit != nil && mostReboots(call.Steps) > 0 {
			for reboot := range walk.Each[*ir.Reboot](call.Steps) {
				reboot.TimeoutSeconds = min(reboot.TimeoutSeconds, call.Limit.Seconds)
			}
			call.Limit = nil
		}
	}
}
