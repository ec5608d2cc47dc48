package review

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// labels is what has no effect on a host's state, yet can show in its scripts.
type labels struct {
	role                                                ir.Role
	play, name, file, item, secrets, register, variable string
	playNumber, line                                    int
	become                                              bool
	handler                                             ir.HandlerID
	// idle spells the step, if it is in a handler that nothing notifies.
	idle string
}

func relabelling(old, new *wiring.Graph) uint64 {
	if slices.EqualFunc(old.Sites, new.Sites, func(a, b *wiring.Site) bool { return labelsOf(old, a) == labelsOf(new, b) }) {
		return 0
	}
	digest := fnv.New64a()
	for _, graph := range []*wiring.Graph{old, new} {
		for _, site := range graph.Sites {
			fmt.Fprint(digest, labelsOf(graph, site))
		}
		fmt.Fprintln(digest)
	}
	return digest.Sum64()
}

func labelsOf(graph *wiring.Graph, site *wiring.Site) (l labels) {
	l.play, l.playNumber = site.Play.Name, site.Play.Number
	if task := site.Task; task != nil {
		l.role, l.name, l.file, l.line = task.Origin.Role, task.Origin.Name, task.Origin.Pos.File(), task.Origin.Pos.Line
		l.become, l.register, l.secrets = task.Become, task.Register, strings.Join(task.Secrets, " ")
	}
	if set, ok := site.Step.(*ir.Set); ok {
		l.variable = set.Var.Name
	}
	if site.Call != nil {
		l.item = site.Call.Label
	}
	if site.Handler != nil {
		l.handler = site.Handler.ID
	}
	if graph.Idle(site) {
		l.idle = spellStep(site, true, nil).compared()
	}
	return l
}
