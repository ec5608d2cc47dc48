package value

import (
	"regexp"
	"slices"
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// reserved are the words that Jinja would not read as variables.
var reserved = []string{"true", "false", "none", "True", "False", "None", "not"}

// CheckName returns an error if name cannot be the name of a variable.
func CheckName(name string) error {
	if identifier.MatchString(name) && !slices.Contains(reserved, name) {
		return nil
	}
	return Raise("%q is not a valid variable name", name).WithHint("use letters, digits and underscores, start with no digit, and avoid true, false, none and not")
}
