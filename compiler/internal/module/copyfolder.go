package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Limits on a folder that is copied from the project. A link that leads back
// into the folder meets them.
const (
	maxCopiedEntries = 100_000
	maxCopiedDepth   = 32
	maxCopiedBytes   = 256 << 20
)

// folderCopy turns a folder of the project into a step for each thing in it.
type folderCopy struct {
	call *Call
	// file has what all the files share.
	file ir.File
	// dest ends in a slash.
	dest           ir.Expr
	followsLinks   bool
	entries, bytes int
}

// copyFolder takes the folder as it is now, unless it has a listing.
func (c *Call) copyFolder(file ir.File, source project.Path, listing *Listing) {
	file.Parents = c.newFolders(file)
	dest := c.textOr("dest", "")
	dest = ir.Select(endsInSlash(dest), dest, ir.Concat(dest, ir.Text("/")))
	prefix := source.Base() + "/"
	if src := c.String("src", ""); strings.HasSuffix(src, "/") || strings.HasSuffix("/"+src, "/.") {
		prefix = ""
	}
	copying := folderCopy{call: c, file: file, dest: dest, followsLinks: c.Bool("local_follow", true)}
	if listing != nil {
		copying.listed(listing, prefix)
	} else {
		_, err := copying.folder(source, prefix, 1)
		c.Report("src", err)
	}
	c.Return("dest", c.Unknown(c.settled("dest", expanded(dest))))
}

// folder copies what a folder holds to below prefix, and reports whether that includes a file.
func (f *folderCopy) folder(source project.Path, prefix string, depth int) (bool, error) {
	children, err := source.List()
	f.entries += len(children)
	if depth > maxCopiedDepth || f.entries > maxCopiedEntries || f.bytes > maxCopiedBytes {
		limits := fmt.Sprintf("%d levels, %d entries and %d MiB", maxCopiedDepth, maxCopiedEntries, maxCopiedBytes>>20)
		return false, value.Refuse("the folder to copy is past the limits of %s", limits).
			WithHint("look for a link that leads back into it, or download it as an archive")
	}
	holdsFile := false
	for i := 0; i < len(children) && err == nil; i++ {
		var isOrHoldsFile bool
		isOrHoldsFile, err = f.entry(children[i], prefix+children[i].Base(), depth)
		holdsFile = holdsFile || isOrHoldsFile
	}
	return holdsFile, err
}

func (f *folderCopy) entry(source project.Path, name string, depth int) (bool, error) {
	path := expanded(ir.Concat(f.dest, ir.Text(name)))
	if target, isLink := source.Link(); isLink && (!f.followsLinks || !source.IsDir() && !source.IsFile()) {
		folder := expanded(ir.Concat(f.dest, ir.Text(name[:strings.LastIndex(name, "/")+1])))
		exists := inspection{call: f.call, path: folder}.probe("folder_exists", ir.PathExists, ir.Bool)
		f.call.Emit(
			&ir.If{Cond: ir.Not(exists), Then: []ir.Step{&ir.Directory{Path: folder, Attributes: *f.file.Parents}}},
			&ir.Link{Path: path, Target: ir.Text(target), Force: true, Attributes: ir.Attributes{Owner: f.file.Owner, Group: f.file.Group, Label: f.file.Label}})
		return false, nil
	}
	if !source.IsDir() {
		file := f.call.withContentOf(f.file, source)
		file.Path = path
		content, _ := ir.Known(file.Content)
		f.bytes += len(content)
		f.call.Emit(&file)
		return true, nil
	}
	// Ansible gives attributes to a directory that exists only if no file implies it.
	holdsFile, err := f.folder(source, name+"/", depth+1)
	if !holdsFile {
		f.call.Emit(&ir.Directory{Path: path, Attributes: *f.file.Parents})
	}
	return holdsFile, err
}
