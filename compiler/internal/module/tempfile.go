package module

import "github.com/rolec/rolec/compiler/ir"

func init() {
	register(&Module{Name: "tempfile", Options: options("path prefix suffix state"), Unsupported: []string{"secontext"}, Lower: lowerTempfile})
}

func lowerTempfile(c *Call) {
	temporary := &ir.Temporary{
		In: c.Path("path"), Prefix: c.textOr("prefix", "ansible."), Suffix: c.Text("suffix"),
		Directory: c.OneOf("state", "file", "file", "directory") == "directory", Path: c.Var("path", ir.String),
	}
	c.Emit(temporary)
	c.Return("path", c.fieldIfSet("path", temporary.Path))
	c.describePath(temporary.Path)
}
