package module

import (
	"crypto/md5"
	"crypto/sha1"
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

func init() {
	register(&Module{
		Name:        "assemble",
		Options:     options("src dest remote_src regexp delimiter ignore_hidden decrypt", attributeOptions, safeguardOptions),
		Refused:     refusedAttributes(nil),
		Unsupported: wholeFileUnsupported,
		OnFailure:   validatorFields,
		Traits:      Traits{Async: NeverAsync, Prints: PrintsNoContent, Public: []string{"src", "regexp"}},
		Lower:       lowerAssemble,
	})
}

func lowerAssemble(c *Call) {
	c.Require("src")
	file := c.wholeFile()
	if c.preservesMode() {
		c.Reject("mode", "an assembled file has no mode to preserve", `give one, such as "0644"`)
	}
	if c.Bool("remote_src", true) {
		c.assembleOnNode(file)
	} else {
		c.assembleFromProject(file)
	}
}

func (c *Call) assembleOnNode(file ir.File) {
	fragments := &ir.Fragments{
		Names: c.pattern("regexp"), SkipHidden: c.Bool("ignore_hidden", false), SHA1: c.Output("checksum", ir.String), MD5: c.Output("md5sum", ir.String),
	}
	if delimiter := c.delimiter(); delimiter != ir.Text("") {
		fragments.Delimiter = ir.Concat(delimiter, unlessEmpty(delimiter, missingLineEnd(delimiter)))
	}
	file.From, file.Fragments = c.settled("src", expanded(c.textOr("src", ""))), fragments
	file.Path, file.BackupPath = c.settled("dest", file.Path), c.backupPath(file.Backup)
	if file.Validate != nil && !c.Unread {
		fragments.Validated, file.ValidatorStdout, file.ValidatorStderr = c.Var("validated", ir.Bool), c.Var("stdout", ir.String), c.Var("stderr", ir.String)
		validation := value.NewDict().With("rc", value.Int(0)).With("stdout", c.Unknown(file.ValidatorStdout)).With("stderr", c.Unknown(file.ValidatorStderr))
		c.Return("validation", value.Choose(fragments.Validated, validation, value.Absent("validation"), c.Source()))
	}
	c.Emit(&file)
	c.Return("src", c.Unknown(file.From))
	c.Return("dest", c.Unknown(file.Path))
	c.Return("msg", value.String("OK"))
	c.describePath(file.Path)
}

// assembleFromProject is a copy, as in Ansible, of a file that is named "src".
func (c *Call) assembleFromProject(file ir.File) {
	folder, found := c.source("files")
	if !found {
		return
	}
	delimiter := c.delimiter()
	delimiter = ir.Concat(delimiter, unlessEmpty(delimiter, ir.Text("\n"))) // Even after a line end, unlike on the node.
	var pieces []ir.Expr
	for i, fragment := range c.fragmentsIn(folder) {
		if i > 0 {
			pieces = append(pieces, missingLineEnd(pieces[len(pieces)-1]), delimiter)
		}
		pieces = append(pieces, c.bytesOf(fragment))
	}
	file.Content = ir.Concat(pieces...)
	c.describePath(c.emitNamed(file, ir.Text("src")).Written)
	if c.Register == "" {
		return
	}
	checksum, md5sum := ir.OpDigest.Of(ir.Text("sha1"), file.Content), ir.OpDigest.Of(ir.Text("md5"), file.Content)
	if content, known := ir.Known(file.Content); known {
		checksum, md5sum = ir.Text(fmt.Sprintf("%x", sha1.Sum([]byte(content)))), ir.Text(fmt.Sprintf("%x", md5.Sum([]byte(content))))
	}
	c.Return("checksum", c.Unknown(checksum))
	c.Return("md5sum", c.Unknown(md5sum))
}

// fragmentsIn returns the files in a folder of the project that the options select, in order.
func (c *Call) fragmentsIn(folder project.Path) []project.Path {
	names, err := regex.Compile(c.String("regexp", ""), 0)
	if err != nil {
		c.Report("regexp", invalidPattern("regexp", err))
		return nil
	}
	if folder.IsWithheld() || folder.IsOutside() {
		return []project.Path{folder} // A review cannot look inside, so it stands for all that is there.
	} else if !folder.IsDir() {
		c.Report("src", value.Raise("Source (%s) is not a directory", folder).WithHint("name the folder that holds the fragments"))
		return nil
	}
	entries, err := folder.List()
	c.Report("src", err)
	skipHidden := c.Bool("ignore_hidden", false)
	var fragments []project.Path
	for _, entry := range entries {
		match, err := names.Search(entry.Base())
		c.Report("regexp", err)
		if isHidden := strings.HasPrefix(entry.Base(), "."); match != nil && (!skipHidden || !isHidden) && entry.IsFile() {
			fragments = append(fragments, entry)
		}
	}
	return fragments
}

// delimiter returns that option with its escapes decoded, which only the compiler can do.
func (c *Call) delimiter() ir.Expr {
	var decoded []ir.Expr
	for _, piece := range ir.Pieces(c.textOr("delimiter", "")) {
		if known, ok := ir.Known(piece); ok {
			text, err := value.UnescapeBytes(known)
			c.Report("delimiter", err)
			piece = ir.Text(text)
		} else if !ir.IsSecret(piece) {
			const problem = "rolec cannot decode a backslash in a part of the delimiter that only the node knows"
			c.Emit(&ir.If{Cond: ir.OpContains.Of(piece, ir.Text(`\`)), Then: []ir.Step{&ir.Fail{Message: ir.Text(problem)}}})
		}
		decoded = append(decoded, piece)
	}
	return ir.Concat(decoded...)
}

// missingLineEnd is a line feed, unless the text ends in one.
func missingLineEnd(text ir.Expr) ir.Expr {
	return ir.Select(endsIn(text, '\n'), ir.Text(""), ir.Text("\n"))
}

// unlessEmpty is ending, or nothing if the text is empty.
func unlessEmpty(text, ending ir.Expr) ir.Expr {
	isEmpty := equals(text, "")
	if known, ok := ir.Known(text); ok {
		isEmpty = ir.Truth(known == "")
	}
	return ir.Select(isEmpty, ir.Text(""), ending)
}
