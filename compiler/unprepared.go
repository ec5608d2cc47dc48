package compiler

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// unprepared returns the one diagnostic for all the answers that the last round has lacked.
func (c *compilation) unprepared() diag.List {
	if early := c.early.Lacking(); len(early) > 0 { // What the tasks lack may follow from that.
		return diag.List{noticeOfEarly(early[0])}
	}
	lacking := slices.DeleteFunc(c.playbook.Asked(), func(asked answers.Asked) bool {
		return !asked.IsDue() || asked.Kind == answers.Pin && c.Repins
	})
	if _, isPreparing := c.Answers.(answers.Worker); isPreparing || len(lacking) == 0 {
		return nil
	}
	first, what := lacking[0], lacking[0].Name()
	if others := len(lists.Distinct(lists.Map(lacking, func(asked answers.Asked) string { return asked.Pos.String() }))) - 1; others > 0 {
		what += fmt.Sprintf(" (and %d more)", others)
	}
	switch {
	case c.Redact && !slices.ContainsFunc(lacking, func(asked answers.Asked) bool { return !asked.Secret }):
		return diag.List{diag.Noticef(diag.Pos{}, `what "rolec prepare" makes of %s is a secret, and is taken as unknown`, what)}
	case c.Redact || c.options.AllowUnprepared:
		return diag.List{diag.Noticef(diag.Pos{}, `%s is taken as unknown, until "rolec prepare" has run it`, what)}
	case first.Kind == answers.Pin:
		return diag.List{diag.Errorf(first.Pos, "%s has no pin yet, and a task asks for its digest", what).WithHint("run: rolec prepare")}
	case first.State == answers.Outdated:
		return diag.List{diag.Errorf(first.Pos, "the answer to %s is outdated, as a file that it names has changed or is missing", what).WithHint("run: rolec prepare")}
	}
	return diag.List{diag.Errorf(first.Pos, "%s must run on this machine, and has no answer yet", what).WithHint("run: rolec prepare")}
}
