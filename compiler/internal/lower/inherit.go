package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// uses lists the uses of a keyword around a task, innermost first.
func (f *frame) uses(which playbook.Setting) []*yaml.Node {
	if f.settings[which] == nil {
		return nil
	}
	nodes := []*yaml.Node{f.settings[which]}
	for _, outer := range slices.Backward(f.overridden) {
		if outer.setting == which {
			nodes = append(nodes, outer.node)
		}
	}
	return nodes
}

// keyword returns the innermost use of a keyword that does not come to omit, or nil.
func (s *scope) keyword(which playbook.Setting) *yaml.Node {
	if node := s.settings[which]; !s.isOmitted(node) {
		return node
	}
	for _, node := range s.uses(which)[1:] {
		if !s.isOmitted(node) {
			return node
		}
	}
	return nil
}

func (s *scope) isOmitted(node *yaml.Node) bool {
	return isTemplate(node) && s.evaluate(node) == value.Omit{}
}

// keywordValue is the value of keyword, and also allows for an omit that the
// node decides on. Where no use gives a value, it is the fallback.
func (s *scope) keywordValue(which playbook.Setting, fallback value.Value) value.Value {
	return s.firstGiven(s.uses(which), fallback)
}

func (s *scope) firstGiven(nodes []*yaml.Node, fallback value.Value) value.Value {
	if len(nodes) == 0 {
		return fallback
	}
	var resolve func(value.Value) value.Value
	resolve = func(v value.Value) value.Value {
		switch v := v.(type) {
		case value.Omit:
			return s.firstGiven(nodes[1:], fallback)
		case value.None:
			return fallback
		case *value.Choice:
			return value.Choose(v.If, resolve(v.Then), resolve(v.Else), v.From)
		}
		return v
	}
	return resolve(s.evaluate(nodes[0]))
}

// failsOnOmit deals with an omit that ansible-core 2.20 mistakes. In its place that
// takes the nearest value that the task inherits, but without rendering it.
func (r *taskRun) failsOnOmit(s *scope) (result value.Value, fails bool) {
	if r.task.Kind == playbook.Meta {
		return nil, false
	}
	// This is the order in which Ansible renders them.
	for _, which := range []playbook.Setting{
		playbook.NoLog, playbook.IgnoreErrors, playbook.CheckMode, playbook.Diff, playbook.Become, playbook.BecomeUser, playbook.Notify,
	} {
		if !s.isOmitted(s.settings[which]) {
			continue
		}
		uses := s.uses(which)
		if r.task.Settings[which] != nil && (len(uses) == 1 || !isTemplate(uses[1])) {
			continue
		}
		const problem = "ansible-core 2.20 accepts omit here only on a task, and only if what that inherits is no template"
		fault := value.Raise(problem)
		if which == playbook.IgnoreErrors || which == playbook.Notify || which == playbook.BecomeUser {
			// It does not fail then, but takes the template's text for true, a handler or a user.
			fault = value.Refuse(problem)
		}
		err := value.At(uses[0].Pos, fault.WithHint("give the value that is meant in place of omit"))
		if which == playbook.NoLog {
			return r.failEarly(err), true
		}
		return r.fail(err), true
	}
	return nil, false
}

// applied returns the keywords of an include's apply. They are arguments, so they are rendered
// now, and one that comes to omit is not there. Only an include_tasks in a loop passes them on as they are written.
func (s *scope) applied(include *playbook.Task) *playbook.Keywords {
	keywords := include.Apply
	if include.Kind == playbook.IncludeTasks && include.Loop != nil {
		return &keywords
	}
	for which, node := range keywords.Settings {
		if !isTemplate(node) {
			continue
		}
		switch v := s.evaluate(node).(type) {
		case value.Omit:
			keywords.Settings[which] = nil
		case value.Bool:
			keywords.Settings[which] = yaml.FromValue(v, node.Pos)
		}
	}
	return &keywords
}
