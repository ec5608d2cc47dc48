package boot

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/printable"
	"github.com/rolec/rolec/internal/unitfile"
)

// knownPath returns a literal absolute path, cleaned. It refuses ".." because
// a symbolic link may stand before it.
func knownPath(e ir.Expr) (string, bool) {
	name, ok := ir.Known(e)
	return path.Clean(name), ok && path.IsAbs(name) && !strings.Contains(name+"/", "/../") && printable.Line(name) == name
}

// isFree reports whether a path may be written before everything else.
func (l *preloader) isFree(name string) bool {
	return isOpen(name) && !l.taken[name] && !l.isTouched(name) && !l.claims.covers(name) &&
		!slices.ContainsFunc(l.ahead.altered, func(tree string) bool { return filetree.Holds(tree, name) }) &&
		l.isBelowFolders(name)
}

// isBelowFolders reports whether no parent of a path is a file or link in the image.
func (l *preloader) isBelowFolders(name string) bool {
	for !l.folders[path.Dir(name)] {
		if name = path.Dir(name); l.taken[name] {
			return false
		}
	}
	return true
}

func (l *preloader) addFolder(name string) {
	for ; !l.folders[name]; name = path.Dir(name) {
		l.folders[name] = true
	}
}

// entry returns a path with its owners and mode, if the format can give it them.
func (l *preloader) entry(name string, a ir.Attributes) (entry Entry, mode *int, ok bool) {
	var texts literals
	entry = Entry{name, texts.text(a.Owner), texts.text(a.Group)}
	if a.Mode != nil {
		// Ignition's setuid, setgid and sticky bits need a newer spec.
		bits, numeric := a.Bits()
		if !numeric || bits > 0o777 {
			return entry, nil, false
		}
		mode = new(int(bits))
	}
	return entry, mode, !texts.unknown && l.exists(entry.Owner, l.users) && l.exists(entry.Group, l.groups)
}

// exists reports whether an owner is there by the time the format writes files.
func (l *preloader) exists(owner string, made map[string]bool) bool {
	_, numeric := Number(owner)
	return isRoot(owner) || made[owner] || numeric && l.format == platform.Ignition
}

func isRoot(owner string) bool { return owner == "" || owner == "root" || owner == "0" }

// isImplied reports whether a format gives these attributes to a missing parent.
func isImplied(a ir.Attributes) bool {
	var texts literals
	bits, numeric := a.Bits()
	return isRoot(texts.text(a.Owner)) && isRoot(texts.text(a.Group)) && !texts.unknown && (a.Mode == nil || numeric && bits == folderMode)
}

func (l *preloader) takeFile(file *ir.File) bool {
	content, known := ir.Known(file.Content)
	name, placed := l.destination(file)
	if !known || !placed || !setsOnly(file, "Path", "Name", "Content", "Attributes", "Parents") || !l.isFree(name) {
		return false
	}
	if !l.folders[path.Dir(name)] && (file.Parents == nil || !isImplied(*file.Parents)) {
		return false
	}
	entry, mode, ok := l.entry(name, file.Attributes)
	if !ok || !l.holdBack(name, content) {
		return false
	}
	if mode == nil {
		mode = new(FileMode)
	}
	l.image.Files = append(l.image.Files, File{entry, *mode, content})
	l.taken[name] = true
	l.addFolder(path.Dir(name))
	return true
}

// destination returns the path that a step writes, if that does not depend on
// whether the image has a folder there.
func (l *preloader) destination(file *ir.File) (string, bool) {
	name, ok := knownPath(file.Path)
	written, _ := ir.Known(file.Path)
	if l.folders[name] || strings.HasSuffix(written, "/") {
		inner, named := ir.Known(file.Name)
		name, clean := knownPath(ir.Text(name + "/" + inner))
		return name, ok && named && clean && !l.folders[name]
	}
	source, _ := ir.Known(file.Name)
	return name, ok && (file.Name == nil || looksLikeFile(name) || strings.TrimSuffix(source, ".j2") == path.Base(name))
}

// holdBack keeps the first boot from enabling, and so starting, a unit only
// because its file is there. It reports false if it cannot tell whether to.
func (l *preloader) holdBack(name, content string) bool {
	place, isUnit := unitfile.Locate(name)
	if !isUnit || l.format != platform.Ignition || !unitfile.Parse(place.Unit, content).Has("Install") {
		return true
	}
	if place.DropIn == "" && l.ahead.switched[place.Unit] && !l.claims.units[place.Unit] {
		l.image.Units = append(l.image.Units, Unit{Name: place.Unit})
		return true
	}
	return !l.ahead.presetsEnable
}

func (l *preloader) takeDirectory(directory *ir.Directory, notifies bool) bool {
	name, known := knownPath(directory.Path)
	if !known || !setsOnly(directory, "Path", "Attributes") || notifies && l.folders[name] {
		return false
	}
	entry, mode, ok := l.entry(name, directory.Attributes)
	if !ok || !l.folders[path.Dir(name)] && !isImplied(directory.Attributes) {
		return false
	}
	made := Directory{entry, mode}
	if l.taken[name] {
		return !l.isTouched(name) && slices.ContainsFunc(l.image.Directories, made.repeats)
	}
	if !l.isFree(name) {
		return false
	}
	l.image.Directories = append(l.image.Directories, made)
	l.taken[name] = true
	l.addFolder(name)
	return true
}

// repeats reports whether d would change nothing after earlier.
func (d Directory) repeats(earlier Directory) bool {
	return d.Entry == earlier.Entry && (d.Mode == nil || earlier.Mode != nil && *d.Mode == *earlier.Mode)
}

// passFolder reports whether later files may be written ahead of a step that
// stays in the script, because all that it does is make a folder as the format
// would make a missing parent.
func (l *preloader) passFolder(step ir.Step) bool {
	directory, ok := step.(*ir.Directory)
	if !ok {
		return false
	}
	name, known := knownPath(directory.Path)
	if !known || !setsOnly(directory, "Path", "Attributes") || !isImplied(directory.Attributes) || l.taken[name] || !l.isBelowFolders(name) {
		return false
	}
	l.addFolder(name)
	// The step comes after the image, and would undo another mode given there.
	l.taken[name] = true
	return true
}

func (l *preloader) takeLink(link *ir.Link) bool {
	name, known := knownPath(link.Path)
	target, knownTarget := ir.Known(link.Target)
	if !known || !knownTarget || !setsOnly(link, "Path", "Target", "Force", "Follow") || printable.Line(target) != target {
		return false
	}
	// A link among units enables or masks one, which would then happen too early.
	if !l.isFree(name) || l.folders[name] || !l.folders[path.Dir(name)] || !looksLikeFile(name) || filetree.Holds(unitfile.AdminFolder, name) {
		return false
	}
	resolved := target
	if !path.IsAbs(target) {
		resolved = path.Join(path.Dir(name), target)
	}
	if !link.Force && (!l.taken[resolved] || l.isTouched(resolved)) {
		return false
	}
	l.image.Links = append(l.image.Links, Link{name, target})
	l.taken[name] = true
	return true
}
