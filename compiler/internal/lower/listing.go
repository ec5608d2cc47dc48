package lower

import (
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has the controller list a folder that the rollout fills, just before a task. The same errand
// reads the files, so that a node never says which of the controller's files it wants. Pruning drops what no step uses.

// IsListedLive implements lookup.Context. A command may fill the playbook's own scratch folders without naming them.
func (s *scope) IsListedLive(folder project.Path) bool {
	return s.reads != nil && (s.isLive(folder, controller.Fills) ||
		s.isLive(folder, controller.Nearby) && !s.holdsPlaybook(folder.Abs()) && !folder.IsFile() && s.Plan.MakesFolder(folder.Abs()))
}

// GlobLive implements lookup.Context.
func (s *scope) GlobLive(globs []lookup.Glob) value.Value {
	var key strings.Builder
	for _, glob := range globs {
		s.noteUse(glob.Folder, controller.Looked)
		key.WriteString(glob.Folder.Abs() + "/" + glob.Pattern + "\n")
	}
	listing := s.listing(key.String(), func(l *lister) {
		var all ir.Expr = ir.Items{}
		for _, glob := range globs {
			found := l.find(&ir.Find{In: ir.Texts(glob.Folder.Abs()), Depth: 1, Names: ir.Texts(glob.Pattern), Hidden: strings.HasPrefix(glob.Pattern, ".")})
			all = ir.OpAppend.Of(all, found.ofType("file"))
		}
		l.set(l.Files, all)
		l.read(l.Files)
	})
	return value.ListIn(listing.Files, value.Source{What: "a folder that the rollout fills"})
}

// Listed implements module.Live.
func (s *scope) Listed(name ir.Expr) (*module.Listing, ir.Expr) {
	if item, ok := name.(*ir.Apply); ok && item.Op == ir.OpItem && s.reads != nil {
		for _, listing := range s.reads.listings {
			if item.Args[0] == ir.Expr(listing.Files) {
				s.Mark(liveFiles)
				return listing, item.Args[1]
			}
		}
	}
	return nil, nil
}

// liveFiles names the secret that the content of a listed file is.
const liveFiles = "a file that the rollout makes"

// LiveFolder implements module.Live.
func (s *scope) LiveFolder(name string) (project.Path, *module.Listing) {
	if !s.Plan.HasLiveWork() {
		return project.Path{}, nil
	}
	folder, _ := s.Find("files", name) // It fails for just such a folder, as most callers need its files now.
	isFolder := func() bool {
		return strings.HasSuffix(name, "/") || folder.IsDir() || !s.isLive(folder, controller.Makes) || s.Plan.WritesIn(folder.Abs())
	}
	if folder == (project.Path{}) || !s.IsListedLive(folder) || !isFolder() {
		return project.Path{}, nil
	}
	s.Mark(liveFiles)
	return folder, s.listing(folder.Abs(), func(l *lister) { l.tree(s.nameOnController(folder)) })
}

// listing returns the task's listing for a key, which list makes the first time.
func (s *scope) listing(key string, list func(*lister)) *module.Listing {
	if s.reads.listings[key] == nil {
		l := &lister{Listing: &module.Listing{
			Files: listVar("files"), Contents: listVar("contents"), Modes: listVar("modes"), Bare: listVar("folders"), Others: listVar("others"),
		}}
		list(l)
		s.readOnController(l.steps...)
		if s.reads.listings == nil {
			s.reads.listings = map[string]*module.Listing{}
		}
		s.reads.listings[key] = l.Listing
	}
	return s.reads.listings[key]
}

func listVar(name string) *ir.Var { return &ir.Var{Name: name, Of: ir.List} }

// lister collects the steps that fill a listing.
type lister struct {
	*module.Listing
	steps []ir.Step
}

func (l *lister) set(list *ir.Var, to ir.Expr) *ir.Var {
	l.steps = append(l.steps, &ir.Set{Var: list, Value: to, Safe: true})
	return list
}

func (l *lister) probe(property ir.Property, paths, into *ir.Var) *ir.Var {
	l.steps = append(l.steps, &ir.Probe{Property: property, Of: paths, Into: into, Follow: true})
	return into
}

func (l *lister) read(files *ir.Var) {
	l.probe(ir.PathBase64, files, l.Contents)
	l.probe(ir.PathMode, files, l.Modes)
}

func (l *lister) find(find *ir.Find) entries {
	find.Paths = listVar("found")
	l.steps = append(l.steps, find)
	return l.typed(find.Paths)
}

func (l *lister) typed(paths *ir.Var) entries {
	return entries{paths, l.probe(ir.PathType, paths, listVar("types"))}
}

// tree lists all that is below a folder, by the names from there.
func (l *lister) tree(folder string) {
	top := l.typed(l.set(listVar("folder"), ir.Texts(folder)))
	found := l.find(&ir.Find{In: top.paths, Hidden: true, Follow: true})
	files, folders := l.set(listVar("paths"), found.ofType("file")), l.set(listVar("inner"), found.ofType("directory"))
	l.read(files)
	start := ir.OpLength.Of(ir.Text(strings.TrimPrefix(path.Clean(folder)+"/", "./")))
	inside := func(name ir.Expr) ir.Expr { return ir.OpSubstring.Of(name, start, ir.OpLength.Of(name)) }
	l.set(l.Files, collect(files, func(name, _ ir.Expr) (ir.Expr, ir.Expr) { return inside(name), ir.Truth(true) }))
	const between = ir.Text("/./") // No path that is found has it.
	l.set(l.Bare, collect(folders, func(name, _ ir.Expr) (ir.Expr, ir.Expr) {
		return inside(name), ir.Not(ir.OpContains.Of(ir.Concat(between, ir.OpJoin.Of(files, between)), ir.Concat(between, name, ir.Text("/"))))
	}))
	l.set(l.Others, ir.OpAppend.Of(top.notOfType("directory"), found.notOfType("file", "directory")))
}

// entries are paths, with the types of what they lead to.
type entries struct{ paths, types *ir.Var }

func (e entries) ofType(kind string) ir.Expr {
	return collect(e.paths, func(name, index ir.Expr) (ir.Expr, ir.Expr) {
		return name, ir.OpEqual.Of(ir.OpItem.Of(e.types, index), ir.Text(kind))
	})
}

func (e entries) notOfType(kinds ...string) ir.Expr {
	return collect(e.paths, func(name, index ir.Expr) (ir.Expr, ir.Expr) {
		return name, ir.Not(ir.OpHas.Of(ir.Texts(kinds...), ir.OpItem.Of(e.types, index)))
	})
}

// collect returns the list of what each gives for the items of another, where it keeps them.
func collect(list *ir.Var, each func(item, index ir.Expr) (yield, kept ir.Expr)) ir.Expr {
	all := &ir.Collect{Count: ir.OpCount.Of(list), Index: &ir.Var{Name: "i", Of: ir.Int}}
	all.Yield, all.Where = each(ir.OpItem.Of(list, all.Index), all.Index)
	return all
}
