package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/wiring"
)

// labels is what has no effect on a host's state, yet can show in its scripts.
type labels struct {
	role                            ir.Role
	play, name, file, item, secrets string
	playNumber, line                int
	become                          bool
	handler                         ir.HandlerID
	// idle spells the step, if it is in a handler that nothing notifies.
	idle string
}

// labelDifferences returns both sides' labels as a text, or "" if they are the same.
func labelDifferences(old, new *wiring.Graph) string {
	if before, after := labelsOf(old), labelsOf(new); !slices.Equal(before, after) {
		return fmt.Sprint(before, after)
	}
	return ""
}

func labelsOf(graph *wiring.Graph) []labels {
	all := make([]labels, len(graph.Sites))
	for i, site := range graph.Sites {
		l := &all[i]
		l.play, l.playNumber = site.Play.Name, site.Play.Number
		if task := site.Task; task != nil {
			l.role, l.name, l.file, l.line = task.Origin.Role, task.Origin.Name, task.Origin.Pos.File(), task.Origin.Pos.Line
			l.become, l.secrets = task.Become, strings.Join(task.Secrets, " ")
		}
		if site.Call != nil {
			l.item = site.Call.Label
		}
		if site.Handler != nil {
			l.handler = site.Handler.ID
		}
		if graph.Idle(site) {
			l.idle = fmt.Sprint(spellStep(site, true))
		}
	}
	return all
}
