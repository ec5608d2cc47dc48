package value

import "regexp"

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// CheckName returns an error if name cannot be the name of a variable.
func CheckName(name string) error {
	if identifier.MatchString(name) {
		return nil
	}
	return Raise("%q is not a valid variable name", name).WithHint("use letters, digits and underscores, and start with no digit")
}
