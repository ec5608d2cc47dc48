package module

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
)

// The options that every module which writes a file has.
const (
	attributeOptions = "mode owner group unsafe_writes " + labelOptions
	labelOptions     = "seuser serole setype selevel"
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
	c.refuseLabels()
	return ir.Attributes{Owner: c.Text("owner"), Group: c.Text("group")}
}

// refuseLabels accepts labelOptions only where Ansible ignores them: with SELinux off.
func (c *Call) refuseLabels() {
	const remedy = "a file gets the label that the policy has for its path: use the module sefcontext, or run chcon in a command"
	names := strings.Fields(labelOptions)
	given := slices.IndexFunc(names, func(name string) bool { return c.Text(name) != nil })
	if given < 0 {
		return
	}
	problem := fmt.Sprintf("rolec does not support the option %q where SELinux is on", names[given])
	if os := c.Platform().OS; os != nil && os.Packages != platform.Apt {
		c.Reject(names[given], problem, remedy)
		return
	}
	isOn := inspection{call: c, path: ir.Text("/sys/fs/selinux/enforce")}.probe("selinux", ir.PathExists, ir.Bool)
	c.Emit(&ir.If{Cond: isOn, Then: []ir.Step{&ir.Fail{Message: ir.Text(problem + "; " + remedy)}}})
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
	return ir.OpShellWords.Of(ir.Text(strings.ReplaceAll(command, "%%", "%")))
}
