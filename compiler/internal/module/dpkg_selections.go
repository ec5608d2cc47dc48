package module

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

func init() {
	register(&Module{Name: "dpkg_selections", Options: options("name selection"), Lower: lowerDpkgSelections})
}

func lowerDpkgSelections(c *Call) {
	c.needManager(platform.Apt)
	c.Require("name", "selection")
	name, selection := c.textOr("name", ""), ir.Text(c.OneOf("selection", "", "install", "hold", "deinstall", "purge"))
	listed := c.Var("listed", ir.String)
	before := ir.OpItem.Of(ir.OpFields.Of(listed), ir.Number(1))
	c.Emit(
		&ir.Run{Argv: ir.Items{ir.Text("dpkg"), ir.Text("--get-selections"), ir.Text("--"), name}, Observes: true, Stdout: listed},
		&ir.If{Cond: equals(listed, ""), Then: []ir.Step{
			&ir.Fail{Message: ir.Concat(ir.Text("Failed to find package '"), name, "' to perform selection '"+selection+"'.")},
		}},
		&ir.If{Cond: ir.Not(ir.OpEqual.Of(before, selection)), Then: []ir.Step{
			&ir.Run{Argv: ir.Texts("dpkg", "--set-selections"), Stdin: ir.Concat(name, " "+selection+"\n"), Foreseen: true},
		}},
	)
	c.Return("before", c.fieldIf(ir.Not(equals(listed, "")), "before", before))
	c.Return("after", c.Unknown(selection))
}
