package module

import (
	"encoding/base64"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// These start the messages of slurp's failures.
const (
	slurpMissing    ir.Text = "File not found: "
	slurpFolder     ir.Text = "Source is a directory and must be a file: "
	slurpUnreadable ir.Text = "File is not readable: "
)

func init() {
	register(&Module{Name: "slurp", Options: options("src|path"), Lower: lowerSlurp, Look: lookSlurp})
}

func lowerSlurp(c *Call) {
	c.Require("src")
	path := c.settled("source", expanded(c.textOr("src", "")))
	look := inspection{call: c, path: path, follow: true}
	kind, readable := look.probe("type", ir.PathType, ir.String), look.probe("readable", ir.PathReadable, ir.Bool)
	succeeds := ir.And(readable, ir.Not(equals(kind, "directory")))
	problem := ir.Select(equals(kind, ""), slurpMissing, ir.Select(readable, slurpFolder, slurpUnreadable))
	c.Emit(&ir.If{Cond: ir.Not(succeeds), Then: []ir.Step{&ir.Fail{Message: ir.Concat(problem, path)}}})
	c.Return("content", c.fieldIf(succeeds, "content", look.probe("content", ir.PathBase64, ir.String)))
	c.Return("source", c.fieldIf(succeeds, "source", path))
	c.Return("encoding", c.fieldIf(succeeds, "encoding", ir.Text("base64")))
}

func lookSlurp(c *Call) {
	l := newLook(c, "content", "source", "encoding")
	if l == nil || !c.Require("src") {
		return
	}
	name, ok := l.expand("src", c.String("src", ""))
	if !ok || c.errors != nil || c.split != nil {
		return
	}
	path, kind := l.reach(name, true)
	isReadable := kind.exists() && l.permits(path, project.Read)
	var problem ir.Text
	switch {
	case len(l.withheld) > 0:
		l.withhold("content")
	case kind == kindMissing:
		problem = slurpMissing + ir.Text(name)
	case kind == kindForbidden || kind.exists() && !isReadable:
		problem = slurpUnreadable + ir.Text(name)
	case kind == kindDirectory:
		problem = slurpFolder + ir.Text(name)
	case !kind.exists():
		problem = "Unable to slurp file: {source}" // Ansible does not fill that in.
	case kind != kindFile:
		l.leaveToAnsible(path.String() + " is not a regular file")
	case !c.Unread:
		c.Return("content", c.encodedContent(path))
	}
	if problem != "" {
		c.Emit(&ir.Fail{Message: problem})
		return
	}
	c.Return("source", value.String(name))
	c.Return("encoding", value.String("base64"))
}

func (c *Call) encodedContent(file project.Path) value.Value {
	content, err := c.Content(file, false)
	if text, known := content.(value.String); known || err != nil {
		c.Report("src", err)
		return value.String(base64.StdEncoding.EncodeToString([]byte(text)))
	}
	return value.Derive("b64encode", content)
}
