package module

import (
	"fmt"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is what the modules that take a file from the project share.

// source finds the argument src in the project.
func (c *Call) source(folder string) (project.Path, bool) {
	if c.Known("src") == nil {
		return project.Path{}, false
	}
	name := c.String("src", "")
	if name == "" {
		c.Reject("src", "src is empty", fmt.Sprintf("name a file in the role's %s folder", folder))
		return project.Path{}, false
	}
	source, err := c.Find(folder, name)
	c.Abort("src", err)
	return source, err == nil
}

// bytesOf returns the content of a file in the project.
func (c *Call) bytesOf(source project.Path) ir.Expr {
	content, err := c.embedded(source)
	if err != nil {
		c.Report("src", value.At(diag.Pos{}, err).OrHint("keep a large file on a server, and download it with get_url"))
		return ir.Text("")
	}
	text, _ := value.StringExpr(content)
	return text
}
