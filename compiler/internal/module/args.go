package module

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// Value returns an argument, or nil if it is absent, omitted, none or in error.
// It may be a run-time value, but is never a Choice that could be absent.
func (c *Call) Value(name string) value.Value {
	i := slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == name })
	if i < 0 {
		return nil
	}
	v := c.Args[i].Value
	if err := value.Fault(v); err != nil {
		c.Report(name, err)
		return nil
	}
	if !mayBe(v, value.None{}, value.Omit{}) {
		return v
	}
	c.splitOn(v)
	return nil
}

// mayBe reports whether v, or a side of it, is one of these constants.
func mayBe(v value.Value, constants ...value.Value) bool {
	if choice, ok := v.(*value.Choice); ok {
		return mayBe(choice.Then, constants...) || mayBe(choice.Else, constants...)
	}
	return slices.Contains(constants, v)
}

// splitOn asks for the call to be lowered again on each side of v, if v has sides.
func (c *Call) splitOn(v value.Value) bool {
	choice, ok := value.AsChoice(v)
	if ok && c.split == nil {
		c.split = choice
	}
	return ok
}

// Shaped is Value, but never a Choice or a run-time boolean.
func (c *Call) Shaped(name string) value.Value {
	v := c.Value(name)
	if c.splitOn(v) {
		return nil
	}
	return v
}

// Known is Value for an argument that must be known at compile time.
func (c *Call) Known(name string) value.Value {
	v := c.Shaped(name)
	if _, late := value.RunTimeSource(v); late {
		c.Report(name, value.NotKnown(v, fmt.Sprintf("the option %q", name)))
		return nil
	}
	return v
}

// Has reports whether an argument is given. One that is in error counts.
func (c *Call) Has(name string) bool {
	return c.Value(name) != nil ||
		slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.Name == name && value.Fault(arg.Value) != nil })
}

// isWritten reports whether the task has an argument, even if that is none or omitted.
func (c *Call) isWritten(name string) bool {
	return slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.Name == name })
}

// Require reports each of these arguments that is not given, and returns
// whether all are given and free of errors.
func (c *Call) Require(names ...string) bool {
	usable := true
	for _, name := range names {
		switch {
		case c.Has(name):
		case c.isWritten(name):
			c.Report(name, value.Raise("the option %q of %s has no value", name, c.Module.Name).WithHint("give it one, or skip the task where it is null"))
		default:
			c.Reject(name, fmt.Sprintf("%s needs the option %q", c.Module.Name, name), fmt.Sprintf("add %q to the task", name+":"))
			c.errors[len(c.errors)-1] = missingOption{c.errors[len(c.errors)-1]}
		}
		usable = usable && c.Value(name) != nil
	}
	return usable
}

// missingOption is the error of Require for an option that the task lacks.
type missingOption struct{ error }

func (m missingOption) Unwrap() error { return m.error }

// failsOnNode reports whether all of err is what Ansible finds only as it runs the task.
func failsOnNode(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(part error) bool { return !failsOnNode(part) })
	}
	_, isMissing := errors.AsType[missingOption](err)
	return isMissing || value.IsRaised(err)
}

// Exclusive reports more than one of these arguments being given.
func (c *Call) Exclusive(names ...string) {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.Has(name) })
	if len(given) > 1 {
		c.Reject(given[1], fmt.Sprintf("%s takes only one of %q and %q", c.Module.Name, given[0], given[1]), "remove one of them")
	}
}

// node returns one of Module.Expressions as it was written.
func (c *Call) node(name string) *yaml.Node {
	return c.Args[slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == name })].Node
}

// canonical replaces aliases by names, and refuses options that the module lacks.
func (m *Module) canonical(args []Arg) ([]Arg, error) {
	named := make([]Arg, 0, len(args))
	var problems []error
	for _, arg := range args {
		option, ok := m.Option(arg.Name)
		_, refused := m.Refused[arg.Name]
		switch {
		case ok:
			arg.Name = option.Name
			named = append(slices.DeleteFunc(named, func(a Arg) bool { return a.Name == arg.Name }), arg)
		case arg.Value == value.Omit{}:
		case refused:
			problems = append(problems, m.declinedOption(arg))
		default:
			problems = append(problems, diag.Errorf(arg.NamePos, "%s has no option %q", m.Name, arg.Name).
				WithHint("%s", wording.Hint(arg.Name, m.optionNames(), "docs/reference.md lists the options of each module")))
		}
	}
	return named, errors.Join(problems...)
}

func (m *Module) optionNames() []string {
	var names []string
	for _, option := range m.Options {
		names = append(append(names, option.Name), option.Aliases...)
	}
	return names
}
