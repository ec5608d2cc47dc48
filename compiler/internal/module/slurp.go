package module

import "github.com/rolec/rolec/compiler/ir"

func init() {
	register(&Module{Name: "slurp", Options: options("src|path"), Lower: lowerSlurp})
}

func lowerSlurp(c *Call) {
	c.Require("src")
	path := c.settled("source", expanded(c.textOr("src", "")))
	look := inspection{call: c, path: path, follow: true}
	kind, readable := look.probe("type", ir.PathType, ir.String), look.probe("readable", ir.PathReadable, ir.Bool)
	succeeds := ir.And(readable, ir.Not(equals(kind, "directory")))
	problem := ir.Select(equals(kind, ""), ir.Text("File not found: "),
		ir.Select(readable, ir.Text("Source is a directory and must be a file: "), ir.Text("File is not readable: ")))
	c.Emit(&ir.If{Cond: ir.Not(succeeds), Then: []ir.Step{&ir.Fail{Message: ir.Concat(problem, path)}}})
	c.Return("content", c.fieldIf(succeeds, "content", look.probe("content", ir.PathBase64, ir.String)))
	c.Return("source", c.fieldIf(succeeds, "source", path))
	c.Return("encoding", c.fieldIf(succeeds, "encoding", ir.Text("base64")))
}
