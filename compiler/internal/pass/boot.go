package pass

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/firstboot"
)

// checkBoot refuses to leave a task out of the boot that the rest of it depends on.
func checkBoot(p *ir.Program) (problems diag.List) {
	if task := firstboot.Unmet(p); task != nil {
		problems.Add(diag.Errorf(task.Origin.Pos, "%s leaves this task out of a boot, but a task of the boot depends on its result", settings.Boot).
			WithHint("give that task %s: false too, or take it from this one", settings.Boot))
	}
	return problems
}
