package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is what copy, template and assemble share.

// wholeFileOptions are the options of copy and template alike.
const wholeFileOptions = "src dest force follow directory_mode " + attributeOptions + " " + safeguardOptions

var validatorFields = []string{"exit_status", "stdout", "stderr", "stdout_lines", "stderr_lines"}

var wholeFileUnsupported = []string{"src", "diff", "secontext"}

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
func (c *Call) writeNamed(file ir.File, name ir.Expr) { c.describeFile(c.emitNamed(file, name)) }

// emitNamed is writeNamed, less the result. It returns the file with its outputs.
func (c *Call) emitNamed(file ir.File, name ir.Expr) ir.File {
	file.Name = name
	c.addOutputs(&file)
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
	return file
}

// addOutputs has a step report what the result needs.
func (c *Call) addOutputs(file *ir.File) {
	file.Written, file.BackupPath = c.Output("dest", ir.String), c.backupPath(file.Backup)
	if c.Unread {
		return
	}
	file.Replaced = c.Var("replaced", ir.Bool)
	if file.Validate == nil {
		return
	}
	file.ValidatorStatus, file.ValidatorStdout, file.ValidatorStderr = c.Var("exit_status", ir.Int), c.Var("stdout", ir.String), c.Var("stderr", ir.String)
	rejected := ir.Not(ir.OpIntEqual.Of(file.ValidatorStatus, ir.Number(0)))
	for i, field := range []ir.Expr{
		file.ValidatorStatus, file.ValidatorStdout, file.ValidatorStderr, ir.OpLines.Of(file.ValidatorStdout), ir.OpLines.Of(file.ValidatorStderr),
	} {
		c.Return(validatorFields[i], c.fieldIf(rejected, validatorFields[i], field))
	}
}

// describeFile gives the result what Ansible says of a file. That depends on
// whether it had to be sent, which one from the node never does.
func (c *Call) describeFile(file ir.File) {
	if c.Unread {
		return
	}
	c.describePath(file.Written)
	content := ir.Expr(file.Written)
	if file.From != nil {
		content = ir.Select(c.Checking, file.From, content)
	}
	c.returnDigest("checksum", "sha1", content)
	c.returnDigest("md5sum", "md5", content)
	if file.From != nil {
		return
	}
	c.onlyIf(file.Replaced, "md5sum")
	if file.KeepExisting {
		c.onlyIf(file.Replaced, append([]string{"checksum"}, describedFields...)...)
	} else {
		c.Return("path", c.fieldIf(ir.Not(file.Replaced), "path", file.Written))
	}
	c.unlessForeseen(file.Replaced, append([]string{"dest", "checksum", "md5sum"}, describedFields...)...)
}
