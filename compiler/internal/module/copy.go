package module

import (
	"cmp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "copy",
		Options:     options("content remote_src local_follow decrypt checksum", wholeFileOptions),
		Refused:     refusedAttributes(nil),
		Unsupported: wholeFileUnsupported,
		OnFailure:   validatorFields,
		Traits:      Traits{Async: NeverAsync, Prints: PrintsNoContent, Content: []string{"content"}, Public: []string{"src"}},
		Lower:       lowerCopy,
	})
}

func lowerCopy(c *Call) {
	c.Exclusive("src", "content")
	file := c.wholeFile()
	file.SHA1 = c.Text("checksum")
	switch {
	case c.Has("content"):
		c.copyContent(file)
	case !c.Has("src") && c.isWritten("content"):
		c.Require("content") // A template that prints nothing is none, which may be so only on some nodes.
	case !c.Has("src"):
		c.Reject("src", `copy needs the option "src" or "content"`, "add one of them to the task")
	case c.Bool("remote_src", false):
		c.copyOnNode(file)
	default:
		c.copyFromProject(file)
	}
}

func (c *Call) copyContent(file ir.File) {
	if endsInSlash(c.textOr("dest", "")) == ir.Truth(true) {
		c.Report("dest", value.Raise("content cannot be copied to a folder").WithHint("add the name of the file to dest"))
	}
	if c.preservesMode() {
		// Ansible puts the content in a private file first, and copies that.
		file.Mode = octalMode(0o600)
	}
	file.Content = ir.Text("")
	if content := c.Value("content"); content != nil {
		text, err := value.Convert(content, ir.String, contentText)
		c.Report("content", err)
		if err == nil {
			file.Content = text
		}
	}
	c.addOutputs(&file)
	c.Emit(&file)
	c.describeFile(file)
}

func contentText(content value.Value) (ir.Expr, error) {
	switch content := content.(type) {
	case value.Data:
		if !value.IsSecret(content) {
			asJSON, err := encode.JSON(content, encode.JSONOptions{})
			return ir.Select(value.IsOfType(content, "dict", "list", "tuple"), asJSON, content.Apply(ir.OpArgument, ir.Text("content"))), err
		}
	case *value.Dict, *value.View, *value.List, *value.Series:
		return encode.JSON(content, encode.JSONOptions{})
	}
	return value.Text(content)
}

func (c *Call) copyOnNode(file ir.File) {
	file.From, file.ModeOfSource = expanded(c.textOr("src", "")), c.preservesMode()
	file.FollowInside = c.Bool("local_follow", false)
	c.Return("src", c.Unknown(c.settled("src", file.From)))
	name := file.From
	if known, ok := ir.Known(name); ok {
		name = ir.Text(known[strings.LastIndex(known, "/")+1:])
	}
	c.writeNamed(file, name)
}

func (c *Call) copyFromProject(file ir.File) {
	if stocked, found := c.stockedSource(c.preservesMode()); found {
		c.copyFromStock(file, stocked)
		return
	} else if c.copyListed(file) {
		return
	} else if folder, listing := c.liveSource(); listing != nil {
		c.copyFolder(file, folder, listing)
		return
	}
	source, found := c.source("files")
	if !found {
		return
	}
	if source.IsDir() {
		c.copyFolder(file, source, nil)
		return
	}
	c.writeNamed(c.withContentOf(file, source), ir.Text(source.Base()))
}

func (c *Call) withContentOf(file ir.File, source project.Path) ir.File {
	file.Content = c.bytesOf(source)
	if c.preservesMode() {
		file.Mode = cmp.Or(c.LiveMode(source), octalMode(uint32(source.Mode())))
	}
	return file
}
