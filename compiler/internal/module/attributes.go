package module

import (
	"fmt"
	"maps"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The options that every module which writes a file has.
const (
	attributeOptions = "mode owner group seuser serole setype selevel unsafe_writes"
	safeguardOptions = "backup validate"
)

// refusedAttributes returns the Refused of a module that takes
// attributeOptions, with the module's own added.
func refusedAttributes(own map[string]string) map[string]string {
	const flags = "run chattr in a command"
	refused := map[string]string{"attributes": flags, "attr": flags}
	maps.Copy(refused, own)
	return refused
}

// Attributes reads attributeOptions.
func (c *Call) Attributes() ir.Attributes {
	attributes := c.owners()
	attributes.Mode = c.Mode("mode")
	return attributes
}

// owners is Attributes, less the mode.
func (c *Call) owners() ir.Attributes {
	if c.Bool("unsafe_writes", false) {
		c.Warn(diag.Warnf("ignored-option", c.PosOf("unsafe_writes"), "rolec replaces files only atomically, so this task fails where that cannot be done").
			WithHint(`remove "unsafe_writes"; write to a file that is a mount point with a command`))
	}
	for _, name := range []string{"owner", "group"} {
		if c.Text(name) == ir.Text("") && c.Value(name) != nil {
			c.Reject(name, fmt.Sprintf("the %s is empty", name), "to leave it as it is, use default(omit, true)")
		}
		if known, _ := ir.Known(c.Text(name)); strings.Contains(known, ":") {
			c.Report(name, value.Raise("no %s can have the name %q", name, known).WithHint(`give "owner" and "group" one name each`))
		}
	}
	return ir.Attributes{Owner: c.Text("owner"), Group: c.Text("group"), Label: c.label()}
}

func (c *Call) label() ir.Label {
	for _, name := range []string{"seuser", "serole", "setype"} {
		if known, _ := ir.Known(c.Text(name)); strings.Contains(known, ":") {
			c.Reject(name, fmt.Sprintf("%q is more than one part of a label", known), `give "seuser", "serole", "setype" and "selevel" one part each`)
		}
	}
	return ir.Label{User: c.Text("seuser"), Role: c.Text("serole"), Type: c.Text("setype"), Level: c.Text("selevel")}
}

// Safeguards reads safeguardOptions.
func (c *Call) Safeguards() ir.Safeguards {
	return ir.Safeguards{Validate: c.validator(), Backup: c.Bool("backup", false)}
}

func (c *Call) validator() ir.Expr {
	if c.Shaped("validate") == nil {
		return nil
	}
	text := c.Text("validate")
	command, known := ir.Known(text)
	if !known {
		return ir.OpShellWords.Of(text)
	}
	if command == "" {
		return nil
	}
	// Ansible formats the command with Python's % operator.
	if bare := strings.ReplaceAll(command, "%%", ""); strings.Count(bare, "%") != 1 || !strings.Contains(bare, "%s") || strings.Contains(command, "%%s") {
		c.Reject("validate", "validate must hold %s once, where the path of the new file goes", `write it as in "visudo -cf %s", and any other percent sign as %%`)
		return nil
	}
	return c.shellWords("validate", ir.Text(strings.ReplaceAll(command, "%%", "%")))
}
