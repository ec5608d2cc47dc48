// Package argspec checks a role's variables against its meta/argument_specs.yml.
// As in Ansible it only checks: a value keeps its type, and a default in the
// specification sets nothing.
package argspec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/spell"
)

// Role is a use of a role, with its variables.
type Role struct {
	Name string
	Pos  diag.Pos
	// Variable returns a variable, and whether it is set.
	Variable func(name string) (value.Value, bool)
	// Definition returns where a variable is set.
	Definition func(name string) diag.Pos
}

// Check returns every way in which the role's variables break the
// specification of one entry point. What only the node knows passes.
func Check(spec *yaml.Node, role Role) error {
	var problems []error
	for _, option := range optionsOf(spec) {
		c := checker{role: role, variable: option.Name()}
		v, set := role.Variable(option.Name())
		if !set {
			v = nil
		}
		c.check(option.Name(), v, option)
		problems = append(problems, c.problems...)
	}
	return errors.Join(problems...)
}

func optionsOf(spec *yaml.Node) []yaml.Pair {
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
	c.problems = append(c.problems, diag.Errorf(pos, "%s", problem).
		WithNote(option.Key.Pos, "the role %s declares it here", c.role.Name).WithHint("%s", remedy))
}

// check holds a value, which is nil if it is not set, against an option.
func (c *checker) check(name string, v value.Value, option yaml.Pair) {
	spec := option.Value
	required, _ := value.Boolean(spec.Get("required").Plain())
	switch {
	case v == nil || v == (value.Omit{}):
		if required {
			c.reject(option, fmt.Sprintf("the role %s needs %s", c.role.Name, name), "set it in group_vars, host_vars or the play")
		}
	case value.IsRaised(value.Fault(v)):
		c.problems = append(c.problems, value.Fault(v))
	case v == (value.None{}) && !required && spec.Get("default").IsNull():
	case isKnown(v) && c.checkType(name, v, typeIn(spec, "type", "str"), option):
		items := []value.Value{v}
		if typeIn(spec, "type", "") == "list" {
			items = listItems(v)
		}
		for i, item := range items {
			itemName := name
			if typeIn(spec, "type", "") == "list" {
				itemName = fmt.Sprintf("%s[%d]", name, i)
			}
			if isKnown(item) && c.checkType(itemName, item, typeIn(spec, "elements", "raw"), option) {
				c.checkChoices(itemName, item, option)
				c.checkFields(itemName, item, option)
			}
		}
	}
}

func isKnown(v value.Value) bool {
	switch v.(type) {
	case value.Unknown, *value.Series, *value.Choice, *value.View, value.Invalid, value.Undefined:
		return false
	}
	return true
}

func typeIn(spec *yaml.Node, key, fallback string) string {
	if name, ok := spec.Get(key).Text(); ok {
		return name
	}
	return fallback
}

func listItems(v value.Value) []value.Value {
	switch v := v.(type) {
	case *value.List:
		return v.Items()
	case value.String:
		return value.Strings(strings.Split(string(v), ",")).Items()
	}
	return []value.Value{v}
}

var typeWords = map[string]string{"bool": "true or false", "int": "a whole number", "float": "a number", "list": "a list", "dict": "a mapping"}

// checkType reports whether Ansible could convert v to the type.
func (c *checker) checkType(name string, v value.Value, want string, option yaml.Pair) bool {
	text, _ := value.KnownText(v, name)
	number, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
	fits := true
	switch kind := v.TypeName(); want {
	case "bool":
		_, err := value.Boolean(v)
		fits = err == nil
	case "int":
		fits = kind == "bool" || notNumber == nil && number == float64(int64(number))
	case "float":
		fits = kind == "bool" || notNumber == nil
	case "list":
		fits = kind != "dict" && kind != "NoneType"
	case "dict":
		fits = kind == "dict" || kind == "str" && (strings.HasPrefix(text, "{") || strings.Contains(text, "="))
	}
	if !fits {
		c.reject(option, fmt.Sprintf("%s must be %s, not %s", name, typeWords[want], describe(v)), "change the value")
	}
	return fits
}

func describe(v value.Value) string {
	if word, ok := typeWords[v.TypeName()]; ok && !value.IsKey(v) {
		return word
	}
	text, _ := value.Repr(v)
	return text
}

func (c *checker) checkChoices(name string, v value.Value, option yaml.Pair) {
	listed := option.Value.Get("choices")
	if listed == nil {
		return
	}
	// Booleans are compared as such, since YAML reads an unquoted choice "yes" as one.
	canonical := func(v value.Value) string {
		if on, err := value.Boolean(v); err == nil && !value.IsNumber(v) || v.TypeName() == "bool" {
			return strconv.FormatBool(on)
		}
		text, _ := value.KnownText(v, name)
		return text
	}
	var choices []string
	for _, choice := range listed.Items {
		if choices = append(choices, choice.Raw); canonical(choice.Plain()) == canonical(v) {
			return
		}
	}
	c.reject(option, fmt.Sprintf("%s cannot be %s", name, describe(v)), spell.Hint(canonical(v), choices, "use one of: "+strings.Join(choices, ", ")))
}

func (c *checker) checkFields(name string, v value.Value, option yaml.Pair) {
	dict, isDict := v.(*value.Dict)
	fields := optionsOf(option.Value)
	if !isDict || len(fields) == 0 {
		return
	}
	var known []string
	for _, field := range fields {
		names := []string{field.Name()}
		if aliases := field.Value.Get("aliases"); aliases != nil {
			for _, alias := range aliases.Items {
				names = append(names, alias.Raw)
			}
		}
		var given value.Value
		for _, alias := range names {
			if found, ok := dict.Get(value.String(alias)); ok {
				given = found
			}
		}
		known = append(known, names...)
		c.check(name+"."+field.Name(), given, field)
	}
	for _, key := range dict.Keys() {
		if text, _ := value.KnownText(key, name); !slices.Contains(known, text) {
			c.reject(option, fmt.Sprintf("%s has no key %q", name, text), spell.Hint(text, known, "its keys are "+strings.Join(known, ", ")))
		}
	}
}
