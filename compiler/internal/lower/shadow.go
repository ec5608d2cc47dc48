package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// warnOfShadows finds the handlers that a notification names and does not reach,
// since another of the same name answers in their place.
func (l *lowerer) warnOfShadows(sent notification, reached []*handler) {
	if sent.idle {
		return
	}
	for _, loser := range l.play.handlers {
		if loser.name == "" || slices.Contains(reached, loser) || !loser.isCalled(sent.name) && !slices.Contains(loser.topics, sent.name) {
			continue
		}
		at := slices.IndexFunc(reached, func(h *handler) bool { return h.name == loser.name })
		if at < 0 || doTheSame(loser.task, reached[at].task) {
			continue
		}
		l.report(loser.task.Pos, diag.Warnf("shadowed-handler", loser.task.Pos, "another handler named %q runs in place of this one", loser.name).
			WithNote(reached[at].task.Pos, "this one runs").
			WithHint(`rename one of them; a role's own is also reached as "ROLE : NAME"`))
	}
}

// checkIncluded refuses a notification that reaches other handlers if the node does not include some role.
func (l *lowerer) checkIncluded(sent notification, reached []*handler) {
	all := l.play.handlers
	isThere := func(h *handler) bool {
		return h.frame.role == sent.role || h.included == ir.Truth(true) || sent.assumed.decided(h.included) == ir.Truth(true)
	}
	for _, h := range reached {
		hasTwin := slices.ContainsFunc(all, func(other *handler) bool {
			return other.name == h.name && isThere(other) && doTheSame(other.task, h.task)
		})
		if sent.idle || hasTwin {
			continue
		}
		shadows := slices.ContainsFunc(all, func(other *handler) bool { return other.name == h.name && !doTheSame(other.task, h.task) })
		if shadows || slices.Contains(h.topics, sent.name) {
			l.report(sent.pos, diag.Errorf(sent.pos, "only the node knows which handlers answer %q", sent.name).
				WithNote(h.task.Pos, "this one does only if its role is included").
				WithHint("use import_role, or give the handler a name or topic of its own"))
		}
	}
}

// doTheSame reports whether two handlers are one, or plainly alike. Many roles
// have their own "reload systemd", and it does not matter which of them runs.
func doTheSame(a, b *playbook.Task) bool {
	if a == b {
		return true
	}
	if a.Module != b.Module || len(a.Args) != len(b.Args) || !isPlain(a) || !isPlain(b) {
		return false
	}
	for i, arg := range a.Args {
		other := b.Args[i]
		if arg.Name() != other.Name() || arg.Value.Kind != yaml.Scalar || isTemplate(arg.Value) || arg.Value.Value != other.Value.Value {
			return false
		}
	}
	return true
}

// isPlain reports whether a handler is its module's arguments, and nothing more.
func isPlain(task *playbook.Task) bool {
	return task.Module != nil && task.Loop == nil && task.Register == "" && task.Settings[playbook.Notify] == nil && task.Settings[playbook.BecomeUser] == nil &&
		len(task.When)+len(task.Environment)+len(task.ArgsTemplates)+len(task.FailedWhen)+len(task.Until) == 0
}
