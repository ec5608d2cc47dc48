package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "unarchive",
		Options:     options("src dest remote_src copy creates include exclude extra_opts list_files validate_certs decrypt io_buffer_size keep_newer", attributeOptions),
		Refused:     refusedAttributes(nil),
		Unsupported: []string{"src", "handler", "extract_results", "diff", "secontext"},
		Traits:      Traits{Async: NeverAsync},
		Lower:       lowerUnarchive,
	})
}

// lowerUnarchive has no use for io_buffer_size, which only tunes Ansible's own reading.
func lowerUnarchive(c *Call) {
	c.Require("src", "dest")
	c.Exclusive("remote_src", "copy")
	unpack := ir.Unpack{
		Into: expanded(c.textOr("dest", "")), Attributes: c.Attributes(), KeepNewer: c.Bool("keep_newer", false),
		Options: c.filledList("extra_opts"), Include: c.filledList("include"), Exclude: c.filledList("exclude"),
	}
	if unpack.Include != nil && unpack.Exclude != nil {
		c.Exclusive("include", "exclude")
	}
	if creates := c.Path("creates"); creates != ir.Text("") {
		unpack.Creates = creates
	}
	if unpack.Creates != nil {
		c.skipWith(value.NewDict().With("msg", c.Unknown(ir.Concat(ir.Text("skipped, since "), unpack.Creates, ir.Text(" exists")))))
	}
	if c.Bool("list_files", false) {
		unpack.Members = c.Output("files", ir.List)
	}
	if c.Bool("remote_src", !c.Bool("copy", true)) {
		c.unpackOnNode(unpack)
	} else {
		c.unpackFromProject(unpack)
	}
	dest := c.settled("dest", unpack.Into)
	c.Return("dest", c.Unknown(dest))
	c.describePath(dest)
}

func (c *Call) unpackOnNode(unpack ir.Unpack) {
	src, download := c.textOr("src", ""), unpack
	download.URL, download.Insecure = src, !c.Bool("validate_certs", true)
	unpack.Archive = expanded(src)
	switch known, ok := ir.Known(src); {
	case !ok:
		c.Emit(&ir.If{Cond: ir.OpContains.Of(src, ir.Text("://")), Then: []ir.Step{&download}, Else: []ir.Step{&unpack}})
	case strings.Contains(known, "://"):
		download.URL = c.downloadURL("src")
		c.Emit(&download)
	default:
		c.Emit(&unpack)
	}
}

func (c *Call) unpackFromProject(unpack ir.Unpack) {
	if known, _ := ir.Known(c.Text("src")); downloadable.MatchString(known) {
		c.Report("src", value.Raise("src is a URL, but is looked for in the project").WithHint(`add "remote_src: true"`))
		return
	}
	if stocked, found := c.stockedSource(false); found {
		unpack.Archive, unpack.Stocked = stocked.Path, true
		c.Emit(&unpack)
		return
	}
	source, found := c.source("files")
	if found && source.IsDir() {
		c.Reject("src", fmt.Sprintf("%s is a folder, not an archive", source), "use the module copy")
	} else if found {
		unpack.Content = c.bytesOf(source)
		c.Emit(&unpack)
	}
}
