package value

import "strings"

// Boolean reads a known value as Ansible reads a boolean option or keyword.
func Boolean(v Value) (bool, error) {
	if on, ok := v.(Bool); ok {
		return bool(on), nil
	}
	text, err := KnownText(v, "a boolean setting")
	if err != nil {
		return false, err
	}
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "y", "yes", "on", "1", "1.0", "true", "t":
		return true, nil
	case "n", "no", "off", "0", "0.0", "false", "f":
		return false, nil
	}
	return false, Raise("%q is not a boolean", text).WithHint("write true or false")
}
