package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
)

// warnOfShadows finds the handlers that a notification names and does not reach,
// since another of the same name answers in their place.
func (l *lowerer) warnOfShadows(sent notification, reached []*handler) {
	if sent.idle {
		return
	}
	for _, loser := range slices.Concat(l.play.handlerBlocks...) {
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

// doTheSame reports whether two handlers are one, or plainly alike. Many roles
// have their own "reload systemd", and it does not matter which of them runs.
func doTheSame(a, b *playbook.Task) bool {
	if a == b {
		return true
	}
	if a.Module == nil || a.Module != b.Module || len(a.Args) != len(b.Args) || len(a.When)+len(b.When) > 0 || a.Loop != nil || b.Loop != nil {
		return false
	}
	for i, arg := range a.Args {
		text, isText := arg.Value.Raw, len(arg.Value.Items)+len(arg.Value.Pairs) == 0
		if !isText || strings.Contains(text, "{{") || arg.Name() != b.Args[i].Name() || text != b.Args[i].Value.Raw {
			return false
		}
	}
	return true
}
