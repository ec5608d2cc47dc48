package plan

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// edge says that a change to a file, or by a step that writes none, leads to
// something being done to a unit, or to a reboot.
type edge struct {
	Role  string `json:"role"`
	Cause string `json:"cause"`
	// Handler is empty where a task's condition does the same job.
	Handler string      `json:"handler"`
	Unit    string      `json:"unit"`
	Action  wiring.Verb `json:"action"`
	May     bool        `json:"may"`
	// isCheck says that the cause is a command that judges for itself whether it is a change.
	isCheck bool
}

func edgesOf(graph *wiring.Graph) []edge {
	edges := []edge{}
	for _, site := range slices.Concat(graph.Answers, graph.Sites) {
		if site.Answer == nil && (site.Handler != nil || !site.Acts()) {
			continue
		}
		for _, next := range graph.Consequences(site) {
			found := edge{Role: site.Task.Origin.Role.Name, Cause: causeOf(site), May: !next.Certain}
			found.isCheck = walk.Is[*ir.Run](site.Step) && site.Call.ChangedWhen != nil && site.Call.ChangedWhen != ir.Truth(true)
			if next.Handler != nil {
				found.Handler = next.Handler.ID.String()
			}
			effects := slices.DeleteFunc(graph.Effects(next.Site), func(e wiring.Effect) bool { return e.Verb == wiring.Enable })
			if len(effects) == 0 && next.Handler != nil && next.Acts() && next.Call.ChangedWhen != ir.Truth(false) && !isReload(next.Step) {
				edges = lists.AppendNew(edges, found)
			}
			for _, effect := range effects {
				found.Unit, found.Action, found.May = effect.Unit, effect.Verb, !next.Certain || effect.May
				edges = lists.AppendNew(edges, found)
			}
		}
	}
	// A handler may run at a conditional flush, and is then sure to at a later one.
	return slices.DeleteFunc(slices.Clone(edges), func(e edge) bool {
		certain := e
		certain.May = false
		return e.May && slices.Contains(edges, certain)
	})
}

// isReload reports whether a step only has systemd read its files again.
func isReload(step ir.Step) bool {
	unit, ok := step.(*ir.Unit)
	return ok && unit.Name == nil
}

func causeOf(site *wiring.Site) string {
	if site.Answer != nil {
		return "answer: " + site.Answer.Title
	} else if site.Path != "" {
		return site.Path
	} else if unpack, ok := site.Step.(*ir.Unpack); ok && !site.Task.Sensitive {
		return "archive in " + describe.Document(unpack.Into)
	}
	return "task: " + site.Task.Origin.Name
}

// roleOrder lists the roles by their first tasks.
func roleOrder(graph *wiring.Graph) []string {
	roles := []string{}
	for _, site := range graph.Sites {
		if site.Handler == nil && site.Task != nil && site.Task.Origin.Role.Name != "" && !slices.Contains(roles, site.Task.Origin.Role.Name) {
			roles = append(roles, site.Task.Origin.Role.Name)
		}
	}
	return roles
}
