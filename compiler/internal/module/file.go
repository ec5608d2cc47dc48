package module

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "file",
		Options: options("path|dest|name state src recurse force follow", attributeOptions,
			"modification_time modification_time_format access_time access_time_format"),
		Refused:     refusedAttributes(nil),
		Unsupported: []string{"diff", "secontext"},
		OnFailure:   strings.Fields("path src state uid gid owner group mode size"),
		Lower:       lowerFile,
	})
}

func lowerFile(c *Call) {
	c.Require("path")
	state := c.fileState()
	path, follow := expanded(c.textOr("path", "")), c.Bool("follow", true)
	if state == "absent" {
		if known, _ := ir.Known(path); known != "" && strings.Trim(known, "/.") == "" {
			c.Reject("path", fmt.Sprintf("this would delete %s and all that it holds", known), "check whether a variable in the path is empty")
		}
		c.Emit(&ir.Remove{Path: path})
		path = c.settled("path", path)
		c.Return("path", c.Unknown(path))
		c.describeUnremoved(path)
		c.stateUnlessDescribed("absent")
		return
	}
	reported := path
	if c.Register != "" {
		reported = c.settled("path", path)
	}
	beforeChange := len(c.steps)
	attributes := c.Attributes()
	touch := &ir.Touch{Path: path, Follow: follow, Modified: c.fileTime("modification_time", state), Accessed: c.fileTime("access_time", state)}
	field := "path"
	switch state {
	case "directory":
		c.Emit(&ir.Directory{Path: path, Attributes: attributes, Recurse: c.Bool("recurse", false), NoFollow: !follow})
	case "link", "hard":
		c.Require("src")
		target := expanded(c.textOr("src", ""))
		c.Return("src", c.Unknown(c.settled("src", target)))
		c.Emit(&ir.Link{Path: path, Target: target, Hard: state == "hard", Force: c.Bool("force", false), Attributes: attributes, Follow: follow})
		field = "dest"
	case "touch":
		touch.Attributes, touch.Create, field = attributes, true, "dest"
	default:
		touch.Attributes, touch.FileOnly = attributes, state == "file"
	}
	if state == "" || touch.FileOnly || touch.Create || touch.Modified != nil || touch.Accessed != nil {
		c.Emit(touch)
	}
	if c.Register == "" {
		return
	}
	path = reported
	if state == "hard" {
		c.failed = value.NewDict().With("dest", c.Unknown(path))
	} else if field == "dest" {
		c.failed = value.NewDict().With("path", c.Unknown(path))
	}
	look := inspection{call: c, path: path}
	isLink := equals(look.probe("given_type", ir.PathType, ir.String), "link")
	if field == "path" && state != "" && follow {
		path = ir.Select(isLink, look.probe("resolved", ir.PathResolved, ir.String), path)
	}
	c.Return(field, c.Unknown(path))
	if state == "" {
		// With no state, Ansible answers for a link as "state: link" does.
		c.Return("path", c.fieldIf(ir.Not(isLink), "path", path))
		c.Return("dest", c.fieldIf(isLink, "dest", path))
	}
	described := len(c.steps)
	c.describePath(path)
	if c.Survivable {
		c.describeOnFailure(reported, beforeChange, c.steps[described:], state)
	}
}

// describeUnremoved describes a path that check mode has left in place. A look at its
// type fails if the path cannot be reached, so a count of its links comes first.
func (c *Call) describeUnremoved(path ir.Expr) {
	if c.Register == "" || c.Checking == ir.Truth(false) {
		return
	}
	links := inspection{call: c, path: path}.probe("found", ir.PathLinks, ir.Int)
	remains := ir.And(c.Checking, ir.OpIntLess.Of(ir.Number(0), links))
	first := len(c.steps)
	c.describePath(path)
	looks := slices.Clone(c.steps[first:])
	c.steps = append(c.steps[:first], &ir.If{Cond: remains, Then: looks})
	c.onlyIf(remains, describedFields...)
}

// describeOnFailure has the looks at a path come before the change too, since a failure ends the call.
func (c *Call) describeOnFailure(path ir.Expr, beforeChange int, looks []ir.Step, state string) {
	var early []ir.Step
	for _, look := range looks {
		probe := *look.(*ir.Probe)
		probe.Of = path
		early = append(early, &probe)
	}
	c.steps = slices.Insert(c.steps, beforeChange, early...)
	if state == "" || state == "file" {
		c.stateUnlessDescribed("absent")
	}
}

// fileState returns the state, or "" for whatever the path is now.
func (c *Call) fileState() string {
	state := c.OneOf("state", "", "absent", "directory", "file", "hard", "link", "touch")
	if state == "" && c.Has("state") {
		return state
	}
	if recurse := c.Bool("recurse", false); recurse && state == "" {
		state = "directory"
	} else if recurse && state != "directory" {
		c.Report("recurse", value.Raise(`recurse needs "state: directory"`).WithHint(`remove "recurse"`))
	}
	if c.Has("src") && c.Text("src") != ir.Text("") && state != "link" && state != "hard" {
		c.Report("src", value.Raise(`src needs "state: link" or "state: hard"`).WithHint("to copy a file, use the module copy"))
	}
	return state
}

// fileTime returns an argument as a time of an ir.Touch, or nil to leave it as it is.
func (c *Call) fileTime(name, state string) ir.Expr {
	const defaultFormat, stamp = "%Y%m%d%H%M.%S", "200601021504.05"
	fallback := "preserve"
	if state == "touch" {
		fallback = "now"
	}
	text := c.String(name, fallback)
	switch {
	case text == "preserve":
		return nil
	case c.Bool("recurse", false):
		c.Decline(name, "rolec does not set times recursively", "run find with -exec touch in a command")
		return nil
	case text == "now":
		return ir.Text(text)
	}
	format := c.String(name+"_format", defaultFormat)
	layout := strings.NewReplacer("%Y", "2006", "%m", "01", "%d", "02", "%H", "15", "%M", "04", "%S", "05").Replace(format)
	moment, err := time.Parse(layout, text)
	if err != nil || strings.Contains(layout, "%") || !strings.Contains(format, "%Y") {
		c.Decline(name, fmt.Sprintf("rolec cannot read the time %q in the format %q", text, format),
			`write "now", "preserve" or a time in quotes such as "202401311200.00"; a format may use %Y %m %d %H %M %S`)
	}
	return ir.Text(moment.Format(stamp))
}
