// Package plan describes a program for a person: its steps in order, where each
// was written, what it depends on at run time, and what notifies what. The text
// is for reading, and its form is no promise.
package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/describe"
)

// Text returns the program's steps in order. It shows no contents of files, and
// no arguments of a sensitive task.
func Text(p *ir.Program) string {
	w := writer{titles: describe.Titles(p), notifiers: map[ir.HandlerID][]string{}}
	if p.Host.Controller {
		w.line("host %s (the controller)", p.Host.Name)
	} else {
		w.line("host %s (%s, %s)", p.Host.Name, p.Host.Platform, p.Host.Arch)
	}
	for _, play := range p.Plays {
		w.line("")
		w.section(strings.TrimSuffix(fmt.Sprintf("play %d: %s", play.Number, play.Name), ": "), play.Steps)
	}
	return w.out.String()
}

type writer struct {
	out   strings.Builder
	depth int
	// titles names each task as the log of a boot does.
	titles map[ir.Origin]string
	// notifiers names the tasks so far that notify each handler.
	notifiers map[ir.HandlerID][]string
}

func (w *writer) line(format string, args ...any) {
	w.out.WriteString(strings.Repeat("  ", w.depth) + wording.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (w *writer) indented(write func()) {
	w.depth++
	write()
	w.depth--
}

func (w *writer) section(title string, steps []ir.Step) {
	w.line("%s", title)
	w.indented(func() { w.steps(steps) })
}

func (w *writer) steps(steps []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Task:
			w.task(step)
		case *ir.Call:
			w.call(step)
		case *ir.If:
			w.branch(step)
		case *ir.Each:
			w.section(fmt.Sprintf("for %s in range(%s):", step.Index.Name, expr(step.Count)), step.Steps)
		case *ir.Set:
			w.line("set %s = %s", step.Var.Name, cmp.Or(cut(step.Written), expr(step.Value)))
		case *ir.Try:
			w.block(step)
		case *ir.Leave:
			w.line("end the play")
		case *ir.Flush:
			w.flush(step)
		case *ir.Delegate:
			w.delegate(step)
		case ir.Action:
			w.line("%s", actionLine(step))
		}
	}
}

func (w *writer) task(task *ir.Task) {
	if task.Aside {
		w.aside(task)
		return
	}
	name := w.titles[task.Origin]
	if pos := task.Origin.Pos; pos.IsValid() {
		w.line("- %s  [%s:%d]", name, pos.File(), pos.Line)
	} else {
		w.line("- %s", name)
	}
	w.indented(func() {
		if task.Sensitive {
			w.line("(sensitive: arguments are not shown)")
		} else {
			w.steps(task.Steps)
		}
		if task.IgnoreErrors {
			w.line("errors are ignored")
		}
		if task.Check == ir.CheckAlways {
			w.line("only checks, and changes nothing")
		}
		if task.Register != "" {
			w.line("registers %s", task.Register)
		}
		if task.ReloadsSystemd {
			w.line("=> reloads systemd")
		}
		for _, id := range task.Notify {
			w.line("=> notifies %s", id)
			w.notifiers[id] = lists.AppendNew(w.notifiers[id], name)
		}
	})
}

func (w *writer) call(call *ir.Call) {
	w.steps(call.Steps)
	w.indented(func() {
		clause := func(label string, e ir.Expr) {
			if e != nil {
				w.line("%s %s", label, expr(e))
			}
		}
		clause("as user", call.User)
		for _, variable := range call.Env {
			w.line("with $%s set", variable.Name)
		}
		if call.Limit != nil {
			w.line("%s", describe.Limit(call.Limit))
		}
		if call.ChangedWhen == ir.Truth(false) {
			w.line("never a change")
		} else {
			clause("changed when", call.ChangedWhen)
		}
		if call.FailedWhen == ir.Truth(false) {
			w.line("never a failure")
		} else {
			clause("failed when", call.FailedWhen)
		}
		if retry := call.Retry; retry != nil {
			clause(describe.Retry(retry), retry.Until)
		}
	})
}

func (w *writer) branch(step *ir.If) {
	if len(step.Then) == 0 && len(step.Else) > 0 && step.Written == "" {
		w.section("if "+expr(ir.Not(step.Cond))+":", step.Else)
		return
	}
	w.section("if "+cmp.Or(cut(step.Written), expr(step.Cond))+":", step.Then)
	if len(step.Else) > 0 {
		w.section("else:", step.Else)
	}
}

func (w *writer) block(step *ir.Try) {
	w.section("block:", step.Steps)
	if step.Rescues {
		w.section("rescue:", step.Rescue)
	}
	if len(step.Always) > 0 {
		w.section("always:", step.Always)
	}
}

func (w *writer) flush(flush *ir.Flush) {
	for _, handler := range flush.Handlers {
		w.line("handler %s, if notified by:", handler.ID)
		w.indented(func() {
			for _, name := range w.notifiers[handler.ID] {
				w.line("<= %s", name)
			}
			if len(w.notifiers[handler.ID]) == 0 {
				w.line("<= only an earlier run")
			}
			w.steps(handler.Steps)
		})
	}
}
