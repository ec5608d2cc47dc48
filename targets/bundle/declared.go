package bundle

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// placeDeclaredTasks puts each task that only a bundle runs before the first of its role,
// and so after any earlier role that mounts the disk which it writes to.
func placeDeclaredTasks(program *ir.Program) {
	for _, task := range program.Offline.Downloads {
		if slices.Contains(program.Offline.OnlineOnly, task.Origin.Title()) {
			continue
		}
		for i, play := range program.Plays {
			at := slices.IndexFunc(play.Steps, func(step ir.Step) bool { return hasTaskOf(task.Origin.Role.Name, step) })
			if at < 0 && i == len(program.Plays)-1 {
				at = len(play.Steps)
			}
			if at >= 0 {
				play.Steps = slices.Insert(play.Steps, at, ir.Step(task))
				break
			}
		}
	}
}

func hasTaskOf(role string, step ir.Step) bool {
	return walk.Any([]ir.Step{step}, func(task *ir.Task) bool { return task.Origin.Role.Name == role })
}
