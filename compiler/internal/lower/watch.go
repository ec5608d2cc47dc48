package lower

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/placeholder"
)

// Watcher collects a host's variables as each role and each play leaves them.
type Watcher struct {
	Host string
	// Name picks one variable. If it is empty, all that are set somewhere are watched.
	Name string
	// Views has an entry for each different value of each variable.
	Views []VariableView
	// Names lists the variables that were seen, for hints.
	Names []string
}

// VariableView is a variable as one part of the playbook sees it.
type VariableView struct {
	Name string
	// Where names the first play or role that sees it so.
	Where string
	// Value describes the value, unless Err says why it has none.
	Value ir.Expr
	Err   error
	// Definitions lists the places that set it, the winner first.
	Definitions []vars.Definition
}

func (l *lowerer) watch(s *scope) {
	w := l.Watcher
	if w == nil || w.Host != l.host.Name {
		return
	}
	where := fmt.Sprintf("play %d", l.play.Number)
	if s.role != nil {
		where += ", role " + s.role.Name
	}
	w.Names = append(w.Names, s.Names()...)
	names := []string{w.Name}
	if w.Name == "" {
		names = slices.DeleteFunc(s.Names(), func(name string) bool { return len(vars.Definitions(s, name)) == 0 })
	}
	defer l.checkpoint()() // Looking must not add warnings.
	for _, name := range names {
		var v value.Value
		var set bool
		l.apart(func() { v, set = s.variableOrSealed(name) })
		view := VariableView{Name: name, Where: where, Definitions: vars.Definitions(s, name), Err: value.Fault(v)}
		if set && view.Err == nil {
			l.apart(func() {
				if value.MeasureWhole(v).Err() == nil {
					v = s.withSnippetsHidden(name, s.screened(v))
				}
				view.Value, view.Err = module.Describe(v)
			})
			if view.Err == nil {
				view.Value = placeholder.Expr(value.Collapsed(view.Value))
			}
		}
		if set && !slices.ContainsFunc(w.Views, view.repeats) {
			w.Views = append(w.Views, view)
		}
	}
}

// withSnippetsHidden is hideInSnippet for the texts of a variable, if it is one that holds snippets.
func (s *scope) withSnippetsHidden(name string, v value.Value) value.Value {
	if !slices.Contains([]string{settings.Butane, settings.CloudConfig, settings.NetworkConfig}, name) {
		return v
	} else if list, isList := v.(*value.List); isList {
		return value.MapItems(list, func(item value.Value) value.Value { return s.withSnippetsHidden(name, item) })
	} else if text, isText := value.WithPlaceholders(v).(value.String); isText {
		return value.String(s.hideInSnippet(string(text)))
	}
	return v
}

func (v VariableView) repeats(earlier VariableView) bool {
	if v.Name != earlier.Name {
		return false
	}
	text, _ := ir.Known(v.Value)
	earlierText, _ := ir.Known(earlier.Value)
	winner := func(view VariableView) []vars.Definition { return view.Definitions[:min(1, len(view.Definitions))] }
	return text == earlierText && slices.Equal(winner(v), winner(earlier))
}
