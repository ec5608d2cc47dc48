package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file is about a text such as "false" from set_fact, which was a boolean before ansible-core 2.19.
// "when: x" works only with the boolean, and "when: not x" gives the opposite with the text. So one such condition decides for all.

// falseTexts has the variables that set_fact may have made such a text.
type falseTexts struct {
	names []string
	// read are those that the last condition has read.
	read []string
}

func (f *falseTexts) noteSet(name string, v value.Value) {
	if value.AnySide(sidesOf(v), isFalseText) {
		f.names = lists.AppendNew(f.names, name)
	}
}

func (f *falseTexts) noteRead(name string) {
	if slices.Contains(f.names, name) {
		f.read = lists.AppendNew(f.read, name)
	}
}

func isFalseText(v value.Value) bool {
	text, isText := v.(value.String)
	on, err := value.Boolean(text)
	return isText && text != "" && err == nil && !on
}

// sidesOf returns a text whose only run-time parts are conditions as a Choice of known texts. Any other value stays.
func sidesOf(v value.Value) value.Value {
	if unknown, ok := v.(value.Unknown); ok && unknown.Expr.Type() == ir.Bool {
		return v
	} else if choice, ok := value.AsChoice(v); ok {
		return &value.Choice{If: choice.If, Then: sidesOf(choice.Then), Else: sidesOf(choice.Else), From: choice.From}
	}
	return v
}

// underOldFacts evaluates a condition with the value v as releases before 2.19 did, if today's Ansible rejects it,
// or another on the same variable. It reports whether that settles it.
func (s *scope) underOldFacts(node *yaml.Node, v value.Value) (ir.Expr, bool) {
	read, isRejected := s.falseTexts.read, value.AnySide(sidesOf(v), isFalseText)
	if s.oldFacts || !isRejected && !slices.ContainsFunc(read, func(name string) bool { return s.lessons.booleans[name] }) {
		return nil, false
	}
	old := s.withLocals(nil)
	old.oldFacts = true
	cond, err := old.Condition(node)
	if today, _ := value.Truth(v); err != nil || !isRejected && today != nil && ir.Same(s.Decided(today), cond) {
		return nil, false
	}
	for _, name := range read {
		s.news.booleans[name] = true
	}
	s.Warn(diag.Warnf("non-boolean-condition", node.Pos, "this condition has a text from set_fact, which Ansible no longer takes for a boolean").
		WithHint(`add "| bool"`))
	return cond, true
}

// asOldFact returns what set_fact made of a value before ansible-core 2.19.
func asOldFact(v value.Value) value.Value {
	switch v := sidesOf(v).(type) {
	case *value.Choice:
		return value.Choose(v.If, asOldFact(v.Then), asOldFact(v.Else), v.From)
	case value.String:
		if on, isWord := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(string(v))]; isWord {
			return value.Bool(on)
		}
	}
	return v
}
