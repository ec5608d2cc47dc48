package shell

import (
	_ "embed"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/node"
)

var (
	//go:embed rolec-resume.service
	resumeUnit string
	//go:embed after-reboot.sh
	afterReboot string
)

func init() {
	action(func(e *emitter, r *ir.Reboot) {
		line := r.Command
		if line == nil {
			line = ir.Text("shutdown -r " + strconv.Itoa(r.DelayMinutes) + ` "$1"`)
		}
		e.mayStop()
		var connect word
		if !e.boot {
			connect = e.amountIfAny("connect", r.ConnectSeconds)
		}
		e.call("reboot_machine", e.option("line", line), e.option("notice", r.Message), e.option("folders", r.SearchPaths),
			e.option("boot_time", r.BootTime), e.option("test", r.Test), e.amountIfAny("settle", r.SettleSeconds),
			e.amount("timeout", r.TimeoutSeconds), connect, e.into("rebooted", r.Rebooted), e.into("elapsed", r.Elapsed))
	})
}

// rebootSettings emits what apply.sh sets up before a reboot. One with no reboot
// may still have to remove that.
func (e *emitter) rebootSettings() {
	if e.boot {
		return
	}
	e.comment("The unit that goes on with a run after a reboot.")
	e.line("resume_unit=" + node.ResumeUnit + " resume_unit_file=" + node.ResumeUnitPath + " resume_session=" + node.ResumeSessionPath)
	if e.roots["reboot_machine"] {
		e.line("resume_unit_text=" + string(quote(resumeUnit)))
		e.line("resume_session_text=" + string(quote(node.Session)))
		e.line("resume_script=" + string(quote(afterReboot)))
	}
}
