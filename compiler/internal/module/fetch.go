package module

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "fetch",
		Options:     options("src dest flat fail_on_missing validate_checksum"),
		Unsupported: []string{"remote_md5sum"},
		Traits:      Traits{Async: NeverAsync, Prints: PrintsArguments, Public: []string{"src"}},
		Lower:       lowerFetch,
	})
}

func lowerFetch(c *Call) {
	c.Require("src", "dest")
	c.skipWith(value.NewDict().With("msg", value.String("check mode not (yet) supported for this module")))
	source := c.settled("file", expanded(c.textOr("src", "")))
	look := inspection{call: c, path: source, follow: true}
	kind, readable := look.probe("type", ir.PathType, ir.String), look.probe("readable", ir.PathReadable, ir.Bool)
	isFolder := equals(kind, "directory")
	found := ir.And(readable, ir.Not(isFolder))

	const ignored, folder = ", not transferring, ignored", "remote file is a directory, fetch cannot work on directories"
	problem := ir.Select(equals(kind, ""), ir.Text("the remote file does not exist"+ignored), ir.Text("no read permission on remote file"+ignored))
	if c.Bool("fail_on_missing", true) {
		c.Emit(&ir.If{Cond: ir.Not(found), Then: []ir.Step{&ir.Fail{Message: ir.Select(isFolder, ir.Text(folder), problem)}}})
	} else {
		c.Return("msg", c.fieldIf(ir.Not(found), "msg", ir.Select(isFolder, ir.Text(folder+ignored), problem)))
	}
	file := &ir.File{Path: c.fetchedPath(source), Parents: &ir.Attributes{}, Follow: true, Replaced: c.Var("replaced", ir.Bool)}
	checks := len(c.steps)
	file.Content = ir.OpBytes.Of(look.probe("content", ir.PathBase64, ir.String))
	digest, md5 := look.digest("checksum", "sha1", ir.String), look.digest("md5sum", "md5", ir.String)
	c.steps = append(c.steps[:checks:checks], &ir.If{Cond: found, Then: c.steps[checks:]})
	if c.Bool("validate_checksum", true) {
		file.SHA1 = digest
	}
	c.Return("file", c.fieldIf(ir.Not(isFolder), "file", source))
	c.Return("dest", c.fieldIf(found, "dest", c.fromPlaybook(file.Path)))
	c.Return("checksum", c.fieldIf(found, "checksum", digest))
	c.Return("remote_checksum", c.fieldIf(file.Replaced, "remote_checksum", digest))
	c.Return("md5sum", c.fieldIf(found, "md5sum", md5))

	// As in Ansible, check mode skips the call, which any command shows.
	if c.Checking != ir.Truth(false) {
		c.steps = []ir.Step{&ir.If{Cond: c.Checking, Then: []ir.Step{&ir.Run{Argv: ir.Texts("true")}}, Else: c.steps}}
	}
	c.onController = []ir.Step{&ir.If{Cond: ir.And(ir.Not(c.Checking), found), Then: []ir.Step{file}}}
}

// fetchedPath returns where the controller keeps a file. The node's name for it must not lead out of dest.
func (c *Call) fetchedPath(source ir.Expr) ir.Expr {
	dest := expanded(c.textOr("dest", ""))
	name, isKnown := ir.Known(source)
	if c.Bool("flat", false) {
		base := ir.Expr(ir.Text(path.Base(name)))
		if !isKnown {
			base = ir.OpItem.Of(ir.OpSplit.Of(source, ir.Text("/")), ir.Number(-1))
		}
		return ir.Select(endsInSlash(c.textOr("dest", "")), ir.Concat(dest, base), dest)
	}
	host, err := value.Text(c.Variable("inventory_hostname"))
	c.Report("dest", err)
	const escapes = "the path of src would lead out of dest"
	if !isKnown {
		climbs := ir.OpContains.Of(ir.Concat(ir.Text("/"), source, ir.Text("/")), ir.Text("/../"))
		c.Emit(&ir.If{Cond: climbs, Then: []ir.Step{&ir.Fail{Message: ir.Text(escapes)}}})
		source = ir.OpTrimLeft.Of(source, ir.Text("/"))
	} else if source = ir.Text(path.Clean(strings.TrimLeft(name, "/"))); !filepath.IsLocal(string(source.(ir.Text))) {
		c.Reject("src", escapes, `write it without "..", or set flat`)
	}
	if known, ok := ir.Known(dest); ok {
		dest = ir.Text(strings.TrimRight(known, "/"))
	}
	return ir.Concat(dest, ir.Text("/"), host, ir.Text("/"), source)
}

// fromPlaybook returns a path on the controller as an absolute one.
func (c *Call) fromPlaybook(name ir.Expr) ir.Expr {
	folder, _ := value.Text(c.Variable("playbook_dir"))
	return ir.OpNormalPath.Of(ir.Select(ir.OpHasPrefix.Of(name, ir.Text("/")), name, ir.Concat(folder, ir.Text("/"), name)))
}
