package filter

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The compiler's environment is an input, which these read as the lookup env does.
var environmentFilters = table{
	"expanduser": {Run: onString(expandUser), OnNode: onNodeString(expandUserOnNode)},
	"expandvars": {Run: onString(expandVariables)},
}

func expandUser(c *jinja.Call, path string) (value.Value, error) {
	if !strings.HasPrefix(path, "~") {
		return c.Operand, nil
	}
	if user, _, _ := strings.Cut(path, "/"); user == "~" {
		if home, isSet := c.Host().Getenv("HOME", c.Pos()); isSet {
			return value.String(cmp.Or(strings.TrimRight(home, "/")+path[1:], "/")), nil
		}
	}
	return nil, value.Refuse("expanduser of %q depends on the accounts of the machine that compiles", path).
		WithHint("write the whole path; a module's path may start with ~ as it is").Late()
}

// expandUserOnNode serves a path with nothing to expand. Ansible would put in a home folder of the controller's.
func expandUserOnNode(c *jinja.Call, path ir.Expr) (value.Value, error) {
	if _, known := ir.Known(path); known {
		return expandUser(c, string(path.(ir.Text)))
	}
	return c.Result(ir.Select(ir.OpHasPrefix.Of(path, ir.Text("~")), beyondNode(c, ir.String, "cannot put in the controller's home folder"), path)), nil
}

var environmentVariable = regexp.MustCompile(`\$(\w+|\{[^}\s]*\})`)

func expandVariables(c *jinja.Call, text string) (value.Value, error) {
	var err error
	expanded := environmentVariable.ReplaceAllStringFunc(text, func(reference string) string {
		found, isSet := c.Host().Getenv(strings.TrimSuffix(strings.TrimPrefix(reference[1:], "{"), "}"), c.Pos())
		err = cmp.Or(err, c.Spend(1, len(found)))
		if !isSet || err != nil {
			return reference
		}
		return found
	})
	return value.String(expanded), err
}
