package lower

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// markSkipsBoot marks the steps of a task, block or include whose own variables have "rolec_boot: false".
func (l *lowerer) markSkipsBoot(own yaml.Vars, steps []ir.Step) {
	node := own[settings.Boot]
	if node == nil {
		return
	} else if node.Plain() != value.Bool(false) {
		l.report(node.Pos, diag.Errorf(node.Pos, "%s can only be false, and no template", settings.Boot).WithHint("remove it from what a boot must do"))
		return
	}
	markOutsideFlushes(steps)
}

// markOutsideFlushes leaves handlers alone, since other tasks notify them too. So it does a flush that is sure to run.
func markOutsideFlushes(steps []ir.Step) {
	ir.Walk(steps, func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			step.SkipsBoot = true
			return false
		case *ir.If:
			for flush := range walk.Each[*ir.Flush](step.Then) {
				flush.SkipsBoot = flush.SkipsBoot || len(step.Else) == 0
			}
		}
		return !walk.Is[*ir.Flush](step)
	})
}
