package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

var metaActions = []string{"flush_handlers", "end_host", "end_play", "end_role", "noop", "reset_connection", "clear_host_errors"}

func (l *lowerer) meta(task *playbook.Task, f frame) {
	run := l.newTaskRun(task, f)
	node := task.Arg("action")
	action, err := l.scope(f).text(node, "the action of meta")
	l.report(node.Pos, err)
	run.perform = func(*scope) value.Value {
		switch action {
		case "flush_handlers":
			if f.handler {
				l.report(node.Pos, diag.Errorf(node.Pos, "a handler cannot flush handlers").WithHint("notify a later handler instead"))
				break
			}
			l.flush(false)
		case "end_play", "end_host":
			run.leave()
		case "end_role":
			l.endRole(node.Pos, f)
		case "clear_host_errors":
			l.report(node.Pos, l.checkNoHostRevives(node.Pos, f))
		case "noop", "reset_connection", "":
		default:
			l.report(node.Pos, diag.Errorf(node.Pos, "rolec does not support the meta action %q", action).Because(diag.Unsupported).
				WithHint("%s", wording.Hint(action, metaActions, "it supports "+strings.Join(metaActions, ", "))))
		}
		return nil
	}
	if action == "end_play" && l.play.Size() > 1 {
		run.endPlayTogether()
		return
	}
	run.item(l.scope(f))
}

// checkNoHostRevives refuses clear_host_errors where it would let a host that has
// failed go on: by its own always, or in a later play, as another host got here.
func (l *lowerer) checkNoHostRevives(pos diag.Pos, f frame) error {
	hasLaterPlay := slices.ContainsFunc(l.fleet.Plays[l.play.Number:], func(play *fleet.Play) bool { return play.Has(l.host) })
	if !f.always && (l.play.Size() == 1 || !hasLaterPlay) {
		return nil
	}
	return diag.Errorf(pos, "here clear_host_errors would let a host that has failed go on, but a script ends at its failure").
		WithHint("put the tasks that may fail in a block with a rescue, or give them ignore_errors")
}

// endPlayTogether lets the first host decide for all, as in Ansible.
func (r *taskRun) endPlayTogether() {
	verdict := vars.Slot{Level: vars.SetFacts, Name: "end of play"}
	if events, follows := r.link.Leader(r.play.Play, r.now); follows {
		if len(events) > 0 {
			r.leave()
		}
		return
	}
	s := r.scopeIn(&r.frame)
	if cond, err := s.conditions(r.frame.when); err == nil && (r.optional || cond != ir.Truth(true)) && cond != ir.Truth(false) {
		r.report(r.task.Pos, diag.Errorf(r.task.ActionPos, "only this node would know whether the play ends, and it cannot tell the others").
			WithHint(`use "meta: end_host", so that each host decides for itself`))
		return
	}
	r.item(s)
	if r.play.left {
		r.record(verdict, vars.Binding{When: ir.Truth(true), Value: value.Bool(true)})
	}
}

func (r *taskRun) leave() {
	r.play.left = !r.optional
	r.record(fleet.Leaving(r.play.Play), vars.Binding{When: ir.Truth(r.play.left), Value: value.None{}, From: r.from})
	r.play.exits++
	r.emit(&ir.Leave{})
	r.stopped = true
}

// allowForLeaving makes the rest of the play optional, once the node may have left it.
func (l *lowerer) allowForLeaving() {
	if l.exitsPassed < l.play.exits {
		l.region, l.doubtful, l.exitsPassed = region{optional: true}, true, l.play.exits
	}
}

// endRole skips the rest of the role's tasks, if the node gets here.
func (l *lowerer) endRole(pos diag.Pos, f frame) {
	switch {
	case f.role == nil || f.handler:
		l.report(pos, diag.Errorf(pos, "end_role can stand only among a role's tasks").WithHint("use end_host"))
	case l.iteration != f.role.iteration:
		l.report(pos, diag.Errorf(pos, "rolec cannot end a role from a loop over a list that only the node knows").Because(diag.Unsupported).
			WithHint("set a fact in the loop, and end the role after it"))
	default:
		f.role.ended = ir.Or(f.role.ended, l.reached())
	}
}
