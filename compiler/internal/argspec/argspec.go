// Package argspec checks a role's variables against its meta/argument_specs.yml.
// As in Ansible it only checks: a value keeps its type, and a default in the
// specification sets nothing.
package argspec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// Role is a use of a role, with its variables.
type Role struct {
	Name string
	Pos  diag.Pos
	// Variable returns a variable, and whether it is set.
	Variable func(name string) (value.Value, bool)
	// Definition returns where a variable is set.
	Definition func(name string) diag.Pos
	// Render evaluates a part of the specification, which may hold templates or be nil.
	Render func(*yaml.Node) value.Value
}

// Check returns every way in which the role's variable breaks one of the
// Options of an entry point. What only the node knows passes.
func Check(option yaml.Pair, role Role) error {
	c := checker{role: role, variable: option.Name()}
	v, set := role.Variable(option.Name())
	if !set {
		v = nil
	}
	c.check(option.Name(), v, option)
	return errors.Join(c.problems...)
}

// Options returns the options in a specification.
func Options(spec *yaml.Node) []yaml.Pair {
	if options := spec.Get("options"); options != nil {
		return options.Pairs
	}
	return nil
}

type checker struct {
	role     Role
	variable string
	problems []error
}

func (c *checker) reject(option yaml.Pair, problem, remedy string) {
	pos := c.role.Definition(c.variable)
	if !pos.IsValid() {
		pos = c.role.Pos
	}
	err := value.Raise("%s", problem)
	err.Outline = "the value of " + c.variable + " does not fit the role " + c.role.Name
	c.problems = append(c.problems, value.At(pos, err).
		WithNote(option.Key.Pos, "the role %s declares it here", c.role.Name).WithHint("%s", remedy))
}

func (c *checker) setting(option yaml.Pair, key string) value.Value {
	return c.role.Render(option.Value.Get(key))
}

func (c *checker) typeIn(option yaml.Pair, key, fallback string) string {
	if name, ok := c.setting(option, key).(value.String); ok {
		return string(name)
	}
	return fallback
}

// check holds a value, which is nil if it is not set, against an option.
func (c *checker) check(name string, v value.Value, option yaml.Pair) {
	required, _ := value.Boolean(c.setting(option, "required"))
	hasDefault := !option.Value.Get("default").IsNull()
	if value.IsSecret(v) {
		return
	}
	switch unset := v == nil || v == (value.Omit{}); {
	case unset && required:
		c.reject(option, fmt.Sprintf("the role %s needs %s", c.role.Name, name), "set it in group_vars, host_vars or the play")
		if last := &c.problems[len(c.problems)-1]; name == c.variable {
			*last = missing{*last, name}
		}
	case unset && hasDefault:
		c.checkValue(name, c.setting(option, "default"), option)
	case unset:
	case v == (value.None{}) && !required && !hasDefault:
		c.checkChoices(name, v, option)
	default:
		c.checkValue(name, v, option)
	}
}

func (c *checker) checkValue(name string, v value.Value, option yaml.Pair) {
	kind := c.typeIn(option, "type", "str")
	if kind != "list" && option.Value.Get("elements") != nil {
		c.reject(option, name+" has elements, and is no list", `add "type: list"`)
	}
	v, ok := c.converted(name, v, kind, option)
	list, isList := v.(*value.List)
	if ok && !isList {
		c.checkItem(name, v, kind, option)
	} else if ok {
		kind = c.typeIn(option, "elements", "raw")
		for i, item := range list.Items() {
			itemName := fmt.Sprintf("%s[%d]", name, i)
			if item, ok := c.converted(itemName, item, kind, option); ok {
				c.checkItem(itemName, item, kind, option)
			}
		}
	}
}

func (c *checker) checkItem(name string, v value.Value, kind string, option yaml.Pair) {
	c.checkChoices(name, v, option)
	if dict, ok := v.(*value.Dict); ok && kind == "dict" && !option.Value.Get("options").IsNull() {
		c.checkFields(name, dict, option)
	}
}

// converted returns v as the type has it, unless it does not fit or is not known.
func (c *checker) converted(name string, v value.Value, kind string, option yaml.Pair) (value.Value, bool) {
	if err := value.Fault(v); value.IsRaised(err) {
		c.problems = append(c.problems, err)
	}
	switch v.(type) {
	case value.Unknown, value.Data, *value.Series, *value.Choice, *value.View, value.Invalid, value.Undefined:
		return nil, false
	}
	want, exists := types[kind]
	if !exists {
		names := slices.Sorted(maps.Keys(types))
		c.reject(option, fmt.Sprintf("%s has the type %q, which Ansible lacks", name, kind), wording.Hint(kind, names, "use one of: "+strings.Join(names, ", ")))
		return nil, false
	}
	result, fits := want.convert(v)
	if !fits {
		c.reject(option, fmt.Sprintf("%s must be %s, not %s", name, want.words, describe(v)), "change the value")
	}
	return result, fits
}

func describe(v value.Value) string {
	if !value.IsKey(v) {
		return types[v.TypeName()].words
	}
	text, _ := value.Repr(v)
	return text
}

func (c *checker) checkChoices(name string, v value.Value, option yaml.Pair) {
	listed, ok := c.setting(option, "choices").(*value.List)
	if !ok {
		return
	}
	// YAML reads an unquoted yes as a boolean, so that stands for the one choice that means it.
	on, _ := value.Boolean(v)
	synonyms := 0
	var choices []string
	for _, choice := range listed.Items() {
		if same, err := value.Same(choice, v); same || err != nil {
			return
		}
		if means, err := value.Boolean(choice); err == nil && means == on {
			synonyms++
		}
		choices = append(choices, textOf(choice))
	}
	if synonyms != 1 || v != value.String("True") && v != value.String("False") {
		c.reject(option, fmt.Sprintf("%s cannot be %s", name, describe(v)), wording.Hint(textOf(v), choices, "use one of: "+strings.Join(choices, ", ")))
	}
}

func (c *checker) checkFields(name string, dict *value.Dict, option yaml.Pair) {
	var known []string
	given := map[string]value.Value{}
	for _, field := range Options(option.Value) {
		names := append([]string{field.Name()}, namesIn(field.Value.Get("aliases"))...)
		for _, alias := range names {
			if found, ok := dict.Get(value.String(alias)); ok && found != (value.Omit{}) {
				given[field.Name()] = found
			}
		}
		known = append(known, names...)
		c.check(name+"."+field.Name(), given[field.Name()], field)
	}
	for _, key := range dict.Keys() {
		if text := textOf(key); !slices.Contains(known, text) {
			c.reject(option, fmt.Sprintf("%s has no key %q", name, text), wording.Hint(text, known, "its keys are "+strings.Join(known, ", ")))
		}
	}
	c.checkRelations(name, given, option)
}
