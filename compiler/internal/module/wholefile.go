package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is what copy and template share.

// wholeFileOptions are the options of copy and template alike.
const wholeFileOptions = "src dest force follow directory_mode " + attributeOptions + " " + safeguardOptions

var wholeFileWithheld = []string{"src", "diff", "secontext"}

// wholeFile reads wholeFileOptions, less src.
func (c *Call) wholeFile() ir.File {
	c.Require("dest")
	file := ir.File{
		Path: c.textOr("dest", ""), Attributes: c.owners(), Safeguards: c.Safeguards(),
		KeepExisting: !c.Bool("force", true), Follow: c.Bool("follow", false),
	}
	if file.Path == ir.Text("") && c.Value("dest") != nil {
		c.Reject("dest", "dest is empty", "give the path of the file on the node")
	}
	file.Path = expanded(file.Path)
	if !c.preservesMode() {
		file.Mode = c.Mode("mode")
	}
	return file
}

func (c *Call) preservesMode() bool { return c.Shaped("mode") == value.String("preserve") }

// newFolders returns the attributes of the directories that a copy creates.
func (c *Call) newFolders(file ir.File) *ir.Attributes {
	return &ir.Attributes{Mode: c.Mode("directory_mode"), Owner: file.Owner, Group: file.Group, Label: file.Label}
}

// writeNamed emits a file that has a name of its own, which counts if dest is
// a directory. Only a dest that ends in a slash is created.
func (c *Call) writeNamed(file ir.File, name ir.Expr) {
	file.Name = name
	file.Written, file.BackupPath = c.Output("dest", ir.String), c.backupPath(file.Backup)
	withParents := file
	withParents.Parents = c.newFolders(file)
	switch isFolder := endsInSlash(c.textOr("dest", "")); isFolder {
	case ir.Truth(true):
		c.Emit(&withParents)
	case ir.Truth(false):
		c.Emit(&file)
	default:
		c.Emit(&ir.If{Cond: isFolder, Then: []ir.Step{&withParents}, Else: []ir.Step{&file}})
	}
	c.describeFile(file.Written)
}

func (c *Call) describeFile(path ir.Expr) {
	c.Return("path", c.Unknown(path))
	c.describePath(path)
	c.returnDigest("checksum", "sha1", path)
	c.returnDigest("md5sum", "md5", path)
}
