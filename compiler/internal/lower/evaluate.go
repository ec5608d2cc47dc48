package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// maxIndirection bounds a chain of variables that are defined by each other.
const maxIndirection = 200

// RenderVariable renders a variable's definition.
func (s *scope) RenderVariable(name string, node *yaml.Node) value.Value {
	var v value.Value
	if s.hidesByName(name) {
		v = s.named(name, func() value.Value { return s.evaluate(node) })
	} else {
		v = s.evaluate(node)
	}
	if invalid, ok := v.(value.Invalid); ok && invalid.Err.Hint == hintCircular && len(invalid.Err.Notes) < 4 {
		return value.Invalid{Err: invalid.Err.WithNote(node.Pos, "the definition of %q is on the way", name)}
	}
	return v
}

const hintCircular = "a variable cannot be defined by its own old value: give one of them another name"

// evaluate renders a YAML value. The strings inside a list or mapping are
// rendered when they are read. An error is returned as an Undefined or an Invalid.
func (s *scope) evaluate(node *yaml.Node) value.Value {
	switch {
	case node == nil:
		return value.None{}
	case node.Encrypted:
		return s.decrypted(node)
	case node.Secret != "":
		return s.fromSecretFile(node)
	}
	return s.evaluatePlain(node)
}

func (s *scope) evaluatePlain(node *yaml.Node) value.Value {
	switch node.Kind {
	case yaml.Sequence:
		return value.NewList(lists.Map(node.Items, s.lazily)...)
	case yaml.Mapping:
		dict := value.NewDict()
		for _, pair := range node.Pairs {
			s.noteKey(pair.Key)
			dict.Set(pair.Key.Value, s.entry(node, pair))
		}
		return dict
	}
	if !isTemplate(node) {
		return s.hideWithin(node.Value)
	}
	if depth := len(*s.rendering); depth == maxIndirection || s.owner == s.host && !s.hostOnly && s.templates == 0 && slices.Contains(*s.rendering, node) {
		return value.Invalid{Err: value.At(node.Pos, value.Refuse("this value is defined in terms of itself").WithHint(hintCircular))}
	}
	*s.rendering = append(*s.rendering, node)
	known, draws := len(s.currentlyKnown()), s.draws
	v, err := s.engine.Value(textOf(node), s)
	s.forgetDraws(known, draws)
	v, err = s.outcomeOf(textOf(node).Source, v, err)
	*s.rendering = (*s.rendering)[:len(*s.rendering)-1]
	if err != nil {
		return faulty(node.Pos, err)
	}
	return v
}

func (s *scope) lazily(node *yaml.Node) value.Value {
	if isLiteral(node) {
		return node.Value
	}
	return s.deferred(func() value.Value { return s.evaluate(node) })
}

// deferred returns an item that is evaluated when it is first read, and marks each evaluation that reads it.
func (s *scope) deferred(evaluate func() value.Value) value.Value {
	var read marks.Set
	return value.DeferNoting(func() (v value.Value) {
		read = s.tracking(func() { v = evaluate() })
		return v
	}, func() { s.mark(read) })
}

// isLiteral reports whether a node is a scalar that evaluates to its own Value, and to no mark.
func isLiteral(node *yaml.Node) bool {
	return node.Kind == yaml.Scalar && node.Secret == "" && !isTemplate(node) && secrecy.Find(node.Raw) == nil
}

func isTemplate(node *yaml.Node) bool {
	text, ok := node.Text()
	return ok && !node.Unsafe && templar.IsTemplate(text)
}

func textOf(node *yaml.Node) templar.Text {
	text, _ := node.Text()
	return templar.Text{Source: text, PosAt: node.PosAt}
}

// faulty returns the value that raises err when it is used.
func faulty(pos diag.Pos, err error) value.Value {
	placed := value.At(pos, err)
	if placed.Kind == value.UndefinedUse {
		return value.Undefined{Err: placed}
	}
	return value.Invalid{Err: placed}
}

// finish renders a YAML value all the way down, as Ansible does with a task's arguments.
func (s *scope) finish(node *yaml.Node) (value.Value, error) {
	v, err := s.finishItems(node)
	if err != nil {
		return nil, err
	}
	return value.LessOmitted(v), nil
}

// finishItems is finish, but keeps the value's own items that only the node may find to be omit.
func (s *scope) finishItems(node *yaml.Node) (value.Value, error) {
	budget := maxValueSize
	v := finished(s.evaluate(node), 0, &budget)
	if err := value.Fault(v); err != nil {
		return nil, value.At(node.Pos, err)
	}
	return s.narrowed(v), nil
}

// maxValueSize bounds the items in one value, at any depth.
const maxValueSize = 2_000_000

// finished drops the omitted items in v, and is faulty if any item raises an
// error. What rolec merely cannot give stays, as an error for whoever reads it.
func finished(v value.Value, depth int, budget *int) value.Value {
	*budget--
	if list, ok := v.(*value.List); ok && list.IsFlat() && depth < yaml.MaxDepth && list.Len() <= *budget {
		*budget -= list.Len()
		return value.Rewrite(list, func(item value.Value) value.Value { return item })
	}
	if *budget < 0 || depth > yaml.MaxDepth {
		*budget = -1
		return value.Invalid{Err: value.Refuse("this value has more than %d items, or is nested more than %d deep", maxValueSize, yaml.MaxDepth).
			WithHint("check whether it contains itself")}
	}
	switch v := v.(type) {
	case *value.Choice:
		return &value.Choice{If: v.If, Then: finished(v.Then, depth, budget), Else: finished(v.Else, depth, budget), From: v.From}
	case *value.List, *value.Dict:
		var fault value.Value
		whole := value.Rewrite(v, func(item value.Value) value.Value {
			if fault != nil || item == (value.Omit{}) {
				return nil
			}
			item = value.LessOmitted(finished(item, depth+1, budget))
			if value.IsRaised(value.Fault(item)) || *budget < 0 {
				fault = item
			}
			return item
		})
		if fault != nil {
			return fault
		}
		return whole
	}
	return v
}

// text renders a keyword that must be known. An absent one is empty.
func (s *scope) text(node *yaml.Node, what string) (string, error) {
	if node.IsNull() {
		return "", nil
	}
	v := s.evaluate(node)
	if v == (value.Omit{}) || v == (value.None{}) {
		return "", nil
	}
	text, err := value.KnownText(v, what)
	if err != nil {
		return "", value.At(node.Pos, err)
	}
	return text, nil
}

// texts renders a keyword that takes a text or a list of them, which must be known.
func (s *scope) texts(nodes []*yaml.Node, what string) ([]string, error) {
	var texts []string
	for _, node := range nodes {
		v, err := s.finish(node)
		for pending := []value.Value{v}; err == nil && len(pending) > 0; {
			if list, ok := pending[0].(*value.List); ok {
				pending = append(list.Items(), pending[1:]...)
				continue
			}
			if pending[0] != (value.Omit{}) && pending[0] != (value.None{}) {
				var text string
				text, err = value.KnownText(pending[0], what)
				texts = append(texts, text)
			}
			pending = pending[1:]
		}
		if err != nil {
			return nil, value.At(node.Pos, err)
		}
	}
	return texts, nil
}

// boolean renders a keyword that must be known.
func (s *scope) boolean(node *yaml.Node, fallback bool) (bool, error) {
	v := s.evaluate(node)
	if v == (value.Omit{}) || v == (value.None{}) {
		return fallback, nil
	}
	on, err := value.Boolean(v)
	if s.needsSecret(err) {
		s.report(node.Pos, err)
		return fallback, nil
	} else if err != nil {
		return false, value.At(node.Pos, err)
	}
	return on, nil
}

// Expression evaluates a bare expression, such as the var of debug.
func (s *scope) Expression(node *yaml.Node) (value.Value, error) {
	text, isText := node.Text()
	if !isText {
		return s.finish(node)
	}
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{{") || strings.HasPrefix(trimmed, "{%") {
		// What such a template yields may be an expression in its turn.
		v, err := s.finish(node)
		inner, isExpression := v.(value.String)
		if !isExpression {
			return v, err
		}
		node = yaml.FromValue(inner, node.Pos)
	}
	v, err := s.engine.Expression(textOf(node), s)
	v, err = s.outcomeOf(textOf(node).Source, v, err)
	if spans := secrecy.Find(textOf(node).Source); spans != nil { // All of it is code.
		v = s.hide(spans[0].Name, v)
	}
	if err == nil {
		err = value.Fault(v)
	}
	if err != nil {
		return nil, value.At(node.Pos, err)
	}
	return s.narrowed(v), nil
}
