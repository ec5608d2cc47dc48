package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:     "copy",
		Options:  options("content remote_src local_follow decrypt checksum", wholeFileOptions),
		Refused:  refusedAttributes(nil),
		Withheld: wholeFileWithheld,
		Lower:    lowerCopy,
	})
}

// wholeFileOptions are the options of copy and template alike.
const wholeFileOptions = "src dest force follow directory_mode " + attributeOptions + " " + safeguardOptions

var wholeFileWithheld = []string{"src", "diff", "secontext"}

func lowerCopy(c *Call) {
	c.Exclusive("src", "content")
	file := c.wholeFile()
	file.SHA1 = c.Text("checksum")
	switch {
	case c.Has("content"):
		c.copyContent(file)
	case !c.Has("src"):
		c.Reject("src", `copy needs the option "src" or "content"`, "add one of them to the task")
	case c.Bool("remote_src", false):
		c.copyOnNode(file)
	default:
		c.copyFromProject(file)
	}
}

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
	return &ir.Attributes{Mode: c.Mode("directory_mode"), Owner: file.Owner, Group: file.Group}
}

// endsInSlash returns whether a text does, which is known if its end is.
func endsInSlash(text ir.Expr) ir.Expr {
	pieces := ir.Pieces(text)
	if known, ok := ir.Known(pieces[len(pieces)-1]); ok {
		return ir.Truth(strings.HasSuffix(known, "/"))
	}
	return ir.OpHasSuffix.Of(text, ir.Text("/"))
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
		if c.Report("content", err); err == nil {
			file.Content = text
		}
	}
	file.Written, file.BackupPath = c.Output("dest", ir.String), c.backupPath(file.Backup)
	c.Emit(&file)
	c.describeFile(file.Written)
}

func contentText(content value.Value) (ir.Expr, error) {
	switch content.(type) {
	case *value.Dict, *value.View, *value.List, *value.Series:
		return encode.JSON(content, encode.JSONOptions{})
	}
	return value.Text(content)
}

func (c *Call) copyOnNode(file ir.File) {
	file.From, file.ModeOfSource = expanded(c.textOr("src", "")), c.preservesMode()
	if c.Bool("local_follow", false) {
		c.Reject("local_follow", "rolec copies the links in a folder on the node as links", `remove "local_follow", or run cp -rL in a command`)
	}
	c.Return("src", c.Unknown(c.settled("src", file.From)))
	name := file.From
	if known, ok := ir.Known(name); ok {
		name = ir.Text(known[strings.LastIndex(known, "/")+1:])
	}
	c.writeNamed(file, name)
}

func (c *Call) copyFromProject(file ir.File) {
	source, found := c.source("files")
	if !found {
		return
	}
	if source.IsDir() {
		c.copyFolder(file, source)
		return
	}
	c.writeNamed(c.withContentOf(file, source), ir.Text(source.Base()))
}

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
	c.Report("src", err)
	return source, err == nil
}

func (c *Call) withContentOf(file ir.File, source project.Path) ir.File {
	file.Content = c.bytesOf(source)
	if c.preservesMode() {
		file.Mode = octalMode(uint32(source.Mode()))
	}
	return file
}

// bytesOf returns the content of a file in the project.
func (c *Call) bytesOf(source project.Path) ir.Expr {
	content, err := c.Content(source, c.Bool("decrypt", true))
	if err != nil {
		c.Report("src", value.At(diag.Pos{}, err).OrHint("keep a large file on a server, and download it with get_url"))
		return ir.Text("")
	}
	text, _ := value.StringExpr(content)
	return text
}
