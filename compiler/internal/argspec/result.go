package argspec

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// This file is the task in which Ansible checks, as a rescue sees it.

// Action is that task's action.
const Action = "ansible.builtin.validate_argument_spec"

// TaskName returns its name.
func TaskName(entry string, spec *yaml.Node) string {
	name := "Validating arguments against arg spec '" + entry + "'"
	if description, ok := spec.Get("short_description").Text(); ok {
		name += " - " + description
	}
	return name
}

// missing is the error for a variable that is required and not set.
type missing struct {
	error
	name string
}

func (m missing) Unwrap() error { return m.error }

// Result returns the fields of its result, given the errors of Check. It has
// Ansible's words only for variables that are missing.
func Result(err error) *value.Dict {
	unsupported := value.Invalid{Err: value.Refuse("rolec does not provide this field of a failed check of a role's arguments").
		WithHint("test the role's variables themselves")}
	result := value.NewDict().With("argument_spec_data", unsupported).With("validate_args_context", unsupported)
	names, only := missingIn(err)
	if !only {
		return result.With("argument_errors", unsupported)
	}
	problem := value.String("missing required arguments: " + strings.Join(slices.Sorted(slices.Values(names)), ", "))
	return result.With("argument_errors", value.NewList(problem)).With("msg", "Validation of arguments failed:\n"+problem)
}

// missingIn returns the missing variables, and whether they are all that is wrong.
func missingIn(err error) (names []string, only bool) {
	switch err := err.(type) { //nolint:errorlint // Each of the joined errors counts.
	case missing:
		return []string{err.name}, true
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			more, only := missingIn(part)
			names = append(names, more...)
			if !only {
				return nil, false
			}
		}
		return names, true
	}
	return nil, false
}
