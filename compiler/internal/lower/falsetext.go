package lower

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file is about a text such as "false" from set_fact, which was a boolean before ansible-core 2.19.
// "when: x" works only with the boolean, and "when: not x" gives the opposite with the text. No release has both.

// falseTexts has the variables that set_fact may have made such a text.
type falseTexts struct {
	uses map[string]*textUses
	// read are those that the last condition has read.
	read []string
}

// textUses has a condition that takes a variable in each way, if there is one.
type textUses struct{ asBoolean, asText diag.Pos }

func (f *falseTexts) noteSet(name string, v value.Value) {
	if f.uses[name] != nil || !value.AnySide(sidesOf(v), isFalseText) {
		return
	} else if f.uses == nil {
		f.uses = map[string]*textUses{}
	}
	f.uses[name] = &textUses{}
}

func (f *falseTexts) noteRead(name string) {
	if f.uses[name] != nil {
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

// underOldFacts evaluates a condition that today's Ansible rejects as releases before 2.19 did,
// whose set_fact made a boolean of a text such as "false". It reports whether that settles it.
func (s *scope) underOldFacts(node *yaml.Node) (ir.Expr, bool) {
	cond, err := s.withOldFacts().Condition(node)
	if err == nil {
		for _, name := range s.falseTexts.read {
			s.falseTexts.uses[name].asBoolean = node.Pos
			s.checkReadings(name)
		}
		s.falseTexts.read = nil
		s.Warn(diag.Warnf("non-boolean-condition", node.Pos, "this condition is a text from set_fact, which Ansible no longer takes for a boolean").
			WithHint(`add "| bool"`))
	}
	return cond, err == nil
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

func (s *scope) withOldFacts() *scope {
	old := s.withLocals(nil)
	old.oldFacts = true
	return old
}

// textReading is a condition whose outcome depends on a variable's being a text.
type textReading struct {
	name string
	pos  diag.Pos
}

// textReadings returns those of the condition that was last evaluated, with this outcome.
func (s *scope) textReadings(node *yaml.Node, cond ir.Expr, err error) []textReading {
	names := s.falseTexts.read
	if names == nil || err != nil {
		return nil
	} else if old, err := s.withOldFacts().Condition(node); err != nil || ir.Same(old, cond) {
		return nil
	}
	return lists.Map(names, func(name string) textReading { return textReading{name, node.Pos} })
}

func (s *scope) noteReadings(readings []textReading) {
	for _, reading := range readings {
		s.falseTexts.uses[reading.name].asText = reading.pos
		s.checkReadings(reading.name)
	}
}

func (s *scope) checkReadings(name string) {
	if uses := s.falseTexts.uses[name]; uses.asBoolean.IsValid() && uses.asText.IsValid() {
		s.report(uses.asText, value.At(uses.asText, value.Refuse("this condition takes %s for a text, and another takes it for a boolean", name).
			WithNote(uses.asBoolean, "this one works only before ansible-core 2.19, whose set_fact made a boolean of a text such as \"false\"").
			WithHint(`add "| bool" to both`)))
		uses.asText = diag.Pos{}
	}
}
