package controller

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
)

// This file works out from deeds what is at a path, and how a node can make the same.

// Disk is the controller's, as one host's walk imagines it.
type Disk struct {
	Trail   *Trail
	Project Project
	// Own are the host's deeds so far. They stand for those of other hosts at the same place and path.
	Own []*Deed
}

// deeds returns those before a place that can touch a path, in written order.
func (d Disk) deeds(name string, now fleet.Place) []*Deed {
	own := slices.DeleteFunc(slices.Clone(d.Own), func(deed *Deed) bool { return !filetree.Overlap(deed.reach(), name) })
	others := slices.DeleteFunc(d.Trail.deeds.overlapping(name), func(other *Deed) bool {
		return slices.ContainsFunc(own, func(deed *Deed) bool { return deed.Path == other.Path && slices.Equal(deed.Place, other.Place) })
	})
	all := slices.DeleteFunc(append(others, own...), func(deed *Deed) bool { return !precedes(deed.Place, now) || d.Project.spares(deed, name) })
	slices.SortStableFunc(all, func(a, b *Deed) int { return slices.Compare(a.Place, b.Place) })
	return all
}

// Recipe is the deeds that make a path what it is.
type Recipe struct {
	Path  string
	Deeds []*Deed
	// Exact says that one of them names the path. Otherwise it may or may not be in an archive, or in a folder that was copied.
	Exact bool
	// Removed says that whatever was there before them is gone.
	Removed bool
}

// Recipe returns that of a path at some place in the playbook.
func (d Disk) Recipe(name string, now fleet.Place) Recipe {
	r := Recipe{Path: name}
	for _, deed := range slices.Backward(d.deeds(name, now)) {
		isCertain := deed.When == ir.Truth(true)
		if deed.Kind == module.Removes && filetree.Holds(deed.Path, name) && isCertain {
			r.Removed = true
			break
		}
		isFile := deed.Kind == module.Downloads && deed.Path == name
		if deed.Kind != module.Downloads || filetree.Holds(name, deed.Path) || deed.Inside && path.Dir(name) == path.Dir(deed.Path) {
			r.Deeds, r.Exact = append(r.Deeds, deed), r.Exact || isFile
		}
		if isFile && isCertain {
			break
		}
	}
	slices.Reverse(r.Deeds)
	if r.Exact { // Nobody downloads a file for an archive to overwrite it.
		r.Deeds = slices.DeleteFunc(r.Deeds, func(deed *Deed) bool { return deed.brings() && deed.Path != name })
	}
	return r
}

// Sources returns those of its deeds that bring content.
func (r Recipe) Sources() []*Deed {
	return slices.DeleteFunc(slices.Clone(r.Deeds), func(deed *Deed) bool { return !deed.brings() })
}

// IsFollowed reports whether a node can make the path.
func (r Recipe) IsFollowed() bool {
	sources := r.Sources()
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(deed *Deed) bool { return deed.Real })
}

// IsFolder reports whether the deeds show that the path is one.
func (r Recipe) IsFolder() bool {
	return !r.Exact && slices.ContainsFunc(r.Deeds, func(deed *Deed) bool {
		isFolder := deed.Kind == module.MakesFolder || deed.Kind == module.Unpacks
		return filetree.Holds(r.Path, deed.Path) && (isFolder || deed.brings() && deed.Path != r.Path)
	})
}

// Making is the steps by which a node puts paths into its stock.
type Making struct {
	Disk
	// WithModes says that the modes of files count.
	WithModes bool
	// Prepare is shown each download, and may change it.
	Prepare func(*Deed, *ir.Download)

	Steps []ir.Step
	// Used lists the deeds that they stand for.
	Used []*Deed
}

// Make adds the steps for a recipe that is followed. It returns the path in the stock, and its last part.
func (m *Making) Make(r Recipe) (stocked, name ir.Expr) {
	deeds := m.relevant(r)
	m.Used = append(m.Used, deeds...)
	if first := deeds[0]; len(deeds) == 1 && r.Exact && (first.Mode == nil || !m.WithModes) {
		if stocked = m.download(first); first.Inside {
			return stocked, stocked
		}
		return stocked, ir.Text(path.Base(r.Path))
	}
	root := r.Path
	for _, deed := range deeds {
		top := deed.Path
		if deed.Kind != module.Unpacks {
			top = path.Dir(top)
		}
		if filetree.Holds(top, root) {
			root = top
		}
	}
	tree := &ir.Tree{Folder: &ir.Var{Name: "unpacked", Of: ir.String}}
	for _, deed := range deeds {
		// With just one source, the task that takes it would fail without it, unless an earlier run had left it there.
		when := deed.When
		if deed.brings() && len(r.Sources()) == 1 {
			when = ir.Truth(true)
		}
		tree.Layers = append(tree.Layers, m.layer(deed, root, when))
	}
	m.Steps = append(m.Steps, tree)
	return ir.Concat(tree.Folder, ir.Text(strings.TrimSuffix("/"+below(root, r.Path), "/"))), ir.Text(path.Base(r.Path))
}

// relevant leaves out the deeds that make no difference to what is taken.
func (m *Making) relevant(r Recipe) (deeds []*Deed) {
	hasSource := false
	for _, deed := range r.Deeds {
		hasSource = hasSource || deed.brings()
		setsModes := deed.Mode != nil && m.WithModes && hasSource && (deed.Recurse || deed.Kind == module.SetsMode && filetree.Holds(r.Path, deed.Path))
		isInnerFolder := deed.Kind == module.MakesFolder && deed.Path != r.Path && filetree.Holds(r.Path, deed.Path)
		if deed.brings() || setsModes || isInnerFolder || deed.Kind == module.Removes && hasSource {
			deeds = append(deeds, deed)
		}
	}
	return deeds
}

// below returns a path as it is seen from a folder that holds it.
func below(folder, name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, folder), "/")
}

func (m *Making) layer(deed *Deed, root string, when ir.Expr) ir.Layer {
	layer := ir.Layer{Options: deed.Options, Include: deed.Include, Exclude: deed.Exclude}
	at := below(root, deed.Path)
	if deed.Inside {
		at = path.Dir(at) + "/"
	}
	if at != "" {
		layer.At = ir.Text(at)
	}
	if m.WithModes && (deed.Kind != module.MakesFolder || deed.Recurse) {
		layer.Mode = deed.Mode
	}
	switch {
	case deed.Kind == module.Unpacks:
		layer.Kind = ir.ArchiveLayer
	case deed.brings():
		layer.Kind = ir.CopyLayer
	case deed.Kind == module.Removes:
		layer.Kind, layer.Mode = ir.RemovalLayer, nil
	case layer.Mode == nil:
		layer.Kind = ir.FolderLayer
	case deed.Recurse:
		layer.Kind = ir.TreeModeLayer
	default:
		layer.Kind = ir.ModeLayer
	}
	first := len(m.Steps)
	if deed.brings() {
		layer.From = m.source(deed)
	}
	if when != ir.Truth(true) {
		layer.If = when
		m.Steps = append(m.Steps[:first:first], &ir.If{Cond: when, Then: m.Steps[first:]})
	}
	return layer
}

// source adds the steps for what a deed unpacks or copies.
func (m *Making) source(deed *Deed) ir.Expr {
	if deed.Download != nil {
		return m.download(deed)
	}
	recipe := m.Recipe(path.Clean(deed.From), deed.Place)
	if !recipe.IsFollowed() { // Another round will follow, in which this deed is not either.
		return ir.Text("")
	}
	defer func(outer bool) { m.WithModes = outer }(m.WithModes)
	m.WithModes = m.WithModes && deed.Kind == module.Copies && !recipe.Exact
	stocked, _ := m.Make(recipe)
	if strings.HasSuffix(deed.From, "/") {
		return ir.Concat(stocked, ir.Text("/"))
	}
	return stocked
}

func (m *Making) download(deed *Deed) ir.Expr {
	download, output := *deed.Download, &ir.Var{Name: "downloaded", Of: ir.String}
	m.Prepare(deed, &download)
	m.Steps = append(m.Steps, &download)
	if download.Name == nil {
		download.File = output
		return output
	}
	download.Folder = output
	return ir.Concat(output, ir.Text("/"), download.Name)
}
