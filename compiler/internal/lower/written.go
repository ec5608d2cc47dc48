package lower

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// noteWritten gives the step that evaluates a task's condition the playbook's words for it.
func noteWritten(steps []ir.Step, cond ir.Expr, written string) {
	if written == "" {
		return
	}
	ir.Walk(steps, func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.If:
			if step.Cond == cond {
				step.Written = written
			}
			return false
		case *ir.Set:
			if step.Value == cond {
				step.Written = written
			}
		}
		return true
	})
}

func isReadable(cond ir.Expr) bool {
	return ir.AllParts(cond, func(part ir.Expr) bool {
		switch part := part.(type) {
		case *ir.Cond, *ir.Abort, *ir.Collect:
			return false
		case *ir.Apply:
			return part.Op != ir.OpVersionOrder && part.Type() != ir.Data && part.Type() != ir.List
		}
		return true
	})
}

// nameOrText matches what may be a variable, and all that could be mistaken for one.
var nameOrText = regexp.MustCompile(`'[^']*'|"[^"]*"|(\.|\|\s*|\bis\s+(not\s+)?)?\w+`)

// inWords returns conditions as they are written, and the known values that they
// name. It returns nothing if what they compile to is as easy to read, or if they hold a secret.
func (r *taskRun) inWords(s *scope, compiled ir.Expr, t terms) string {
	if isReadable(compiled) || r.hides == secrecy.NoLog {
		return ""
	}
	var conditions, given []string
	for _, term := range t {
		if term.node == nil || term.node.Secret != "" || secrecy.Find(term.node.Raw) != nil {
			return ""
		}
		text := strings.Join(strings.Fields(term.node.Raw), " ")
		if len(t) > 1 {
			text = "(" + text + ")"
		}
		conditions = append(conditions, text)
		for _, name := range nameOrText.FindAllString(text, -1) {
			var v value.Value
			if s.apart(func() { v, _ = s.Variable(name) }).Any() || !value.IsKey(v) {
				continue
			}
			if shown, err := value.Repr(v); err == nil && !slices.Contains(given, name+" = "+shown) {
				given = append(given, name+" = "+shown)
			}
		}
	}
	if len(given) == 0 {
		return strings.Join(conditions, " and ")
	}
	return strings.Join(conditions, " and ") + ", where " + strings.Join(given, ", ")
}
