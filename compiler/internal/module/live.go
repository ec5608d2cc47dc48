package module

import (
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is how copy takes files of the controller whose names are known only during the rollout.

// Live has what the controller lists just before a task.
type Live interface {
	// LiveFolder finds a folder that the rollout makes or fills, and lists all below it. The listing is nil for any other name.
	LiveFolder(name string) (project.Path, *Listing)
	// Listed returns the listing from which a path is taken, and its index there. It is nil for any other path.
	Listed(path ir.Expr) (*Listing, ir.Expr)
	// LiveMode returns that of a file which the rollout makes, and nil for any other.
	LiveMode(project.Path) ir.Expr
}

// Listing has Lists that only the node knows.
type Listing struct {
	// Files are paths. Contents has theirs in base64, and Modes theirs in octal.
	Files, Contents, Modes *ir.Var
	// Bare are the folders that hold no file. Others is what cannot be copied, such as a broken link.
	Bare, Others *ir.Var
}

// withListed is withContentOf for the file at an index. The steps must come before it.
func (c *Call) withListed(file ir.File, listing *Listing, index ir.Expr) (ir.File, []ir.Step) {
	encoded := ir.OpItem.Of(listing.Contents, index)
	file.Content = ir.OpBytes.Of(encoded)
	if c.preservesMode() {
		file.Mode = ir.OpItem.Of(listing.Modes, index)
	}
	if !c.Bool("decrypt", true) {
		return file, nil
	}
	// A step's message is shown, where that of an expression on a secret is not.
	return file, []ir.Step{&ir.If{Cond: isVault(encoded), Then: []ir.Step{Failure(liveVault())}}}
}

// LiveBytes decodes a file that is read during the rollout, which has no key for a vault.
func LiveBytes(encoded ir.Expr, decrypt bool) ir.Expr {
	if decrypt {
		encoded = ir.Select(isVault(encoded), value.Abort(liveVault(), ir.String), encoded)
	}
	return ir.OpBytes.Of(encoded)
}

// isVault looks for "$ANSIBLE_VAULT;" in base64.
func isVault(encoded ir.Expr) ir.Expr {
	return ir.OpHasPrefix.Of(encoded, ir.Text("JEFOU0lCTEVfVkFVTFQ7"))
}

func liveVault() error {
	return value.Raise("rolec cannot open a vault that it reads during the rollout: keep it apart from the files that the rollout makes")
}

// copyListed copies the file that src names, if that is an item of a listing.
func (c *Call) copyListed(file ir.File) (found bool) {
	if c.Shaped("src") == nil {
		return false
	}
	src := c.Text("src")
	listing, index := c.Listed(src)
	if listing != nil {
		filled, checks := c.withListed(file, listing, index)
		c.Emit(checks...)
		c.writeNamed(filled, ir.OpItem.Of(ir.OpSplit.Of(src, ir.Text("/")), ir.Number(-1)))
	}
	return listing != nil
}

// liveSource returns the folder that src names, if the rollout makes or fills it.
func (c *Call) liveSource() (project.Path, *Listing) {
	name, isKnown := c.Shaped("src").(value.String)
	if !isKnown || name == "" {
		return project.Path{}, nil
	}
	return c.LiveFolder(string(name))
}

// listed is folder for one that the rollout makes or fills.
func (f *folderCopy) listed(listing *Listing, prefix string) {
	c := f.call
	if !f.followsLinks {
		c.Report("local_follow", value.Refuse("rolec cannot keep the links of a folder that is made during the rollout").WithHint("remove this option"))
	}
	each := func(names ir.Expr, steps func(path, index ir.Expr) []ir.Step) {
		index := c.Var("i", ir.Int)
		path := expanded(ir.Concat(f.dest, ir.Text(prefix), ir.OpItem.Of(names, index)))
		c.Emit(&ir.Each{Count: ir.OpCount.Of(names), Index: index, Steps: steps(path, index)})
	}
	odd := value.Raise("the folder to copy is missing on the controller, or holds a broken link or a special file")
	c.Emit(&ir.If{Cond: value.IntLess(ir.Number(0), ir.OpCount.Of(listing.Others)), Then: []ir.Step{Failure(odd)}})
	each(listing.Files, func(path, index ir.Expr) []ir.Step {
		file, checks := c.withListed(f.file, listing, index)
		file.Path = path
		return append(checks, &file)
	})
	each(listing.Bare, func(path, _ ir.Expr) []ir.Step {
		return []ir.Step{&ir.Directory{Path: path, Attributes: *f.file.Parents}}
	})
}
