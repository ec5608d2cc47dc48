package journal

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/node"
)

// What is saved must be found by the next revision, which may have more tasks or
// fewer, in another order. So names come from what a task is, and never from where it is.

// nameWork names the tasks that answer changes. If a name is lost in a new revision, its task runs once more.
func (p *planner) nameWork() {
	titles := map[ir.HandlerID]int{}
	var named []*part
	for _, part := range p.parts {
		if part.handler != nil {
			titles[part.handler.ID] = 1
		}
	}
	for _, part := range p.parts {
		if w := part.work; w != nil && part.handler == nil && (w.role == Action || w.role == Check) {
			named = append(named, part)
			titles[titleOf(part)]++
		}
	}
	uses := map[ir.HandlerID]int{}
	for _, part := range named {
		id := titleOf(part)
		if titles[id] > 1 {
			id.Name += " " + digest(contentOf(part.step))
		}
		uses[id]++
		if uses[id] > 1 {
			id.Name += fmt.Sprintf(" (%d)", uses[id])
		}
		part.work.name = string(node.DebtTo(id))
	}
}

// titleOf returns the role and name of a part's first task.
func titleOf(p *part) ir.HandlerID {
	for task := range walk.Each[*ir.Task](p.body()) {
		return ir.HandlerID{Role: task.Origin.Role.Name, Name: task.Origin.Name}
	}
	return ir.HandlerID{}
}

// contentOf returns the known texts in a step, or nothing if it has a task that holds secrets.
func contentOf(step ir.Step) string {
	var content strings.Builder
	if !walk.Any([]ir.Step{step}, isPrivate) {
		for text := range walk.InputParts[ir.Text]([]ir.Step{step}) {
			content.WriteString(string(text) + "\n")
		}
	}
	return content.String()
}

func isPrivate(task *ir.Task) bool { return task.Sensitive || len(task.Secrets) > 0 }

// identityOf tells the call or task that sets a variable from the others.
func identityOf(at *site) string {
	identity := []string{at.task.Origin.Title()}
	if at.call == nil || isPrivate(at.task) {
		return identity[0]
	}
	call := at.call.step.(*ir.Call)
	identity = append(identity, call.Label)
	for action := range walk.Each[ir.Action](call.Steps) {
		for _, written := range action.Footprint().Writes {
			path, _ := ir.Known(written)
			identity = append(identity, path)
		}
	}
	return strings.Join(identity, "\n")
}

// tag gives a variable its tag, if it has none.
func (p *planner) tag(v *ir.Var, identity string) {
	if p.Tags[v] == "" {
		p.Tags[v] = p.uniqueDigest(v.Name, identity)
	}
}

// uniqueDigest returns a digest that nothing else of that name has. Those that share an identity are counted.
func (p *planner) uniqueDigest(name, identity string) string {
	taken := digest(identity)
	for p.digests[[2]string{name, taken}] {
		taken = digest(taken + identity)
	}
	p.digests[[2]string{name, taken}] = true
	return taken
}

func digest(text string) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text))) }
