// Package project reads the files that a compilation needs, each of them once.
// It is the compiler's only way to the file system, and is safe for concurrent use.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
)

// MaxFileSize bounds any one input file.
const MaxFileSize = 64 << 20

// builtinRoot is where the built-in roles appear. It is absolute, so that
// "{{ role_path }}/files" works in them as in any other role.
const builtinRoot = "/<built-in>"

// Path is a file or folder that may or may not exist. Paths are comparable.
type Path struct{ *entry }

type tree struct {
	root    string
	builtin fs.FS
	// inside, if set, is the folder that the project is confined to, and insideDir its name.
	inside    fs.FS
	insideDir string
	// mounts are the folders that it has besides.
	mounts []mount
	// withheld lists the folders that nothing is learnt of.
	withheld []Path
	// unlisted is what List leaves out.
	unlisted []Path
	top      Path
	readers
}

func newTree(root string, builtin, inside fs.FS) Path {
	t := &tree{root: root, builtin: builtin, inside: inside}
	t.top = Path{&entry{tree: t, name: "/"}}
	t.top.parent = t.top
	return t.top.Join(root)
}

// Open returns the project's folder. The built-in roles are in builtin.
func Open(dir string, builtin fs.FS) (Path, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return Path{}, err
	}
	folder := newTree(root, builtin, nil)
	if !folder.IsDir() {
		return Path{}, fmt.Errorf("%s is not a folder", dir)
	}
	return folder, nil
}

// IsBuiltin reports whether p is among the built-in roles, which hold no secret and no link.
func (p Path) IsBuiltin() bool {
	return p.name == builtinRoot || strings.HasPrefix(p.name, builtinRoot+"/")
}

// BuiltinRoles returns the folder of the built-in roles.
func (p Path) BuiltinRoles() Path { return p.Join(builtinRoot) }

// Join returns name as seen from the folder p. An absolute name stands alone.
func (p Path) Join(name string) Path {
	if path.IsAbs(name) {
		p = p.tree.top
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == ".." {
			p = p.parent
		} else if part != "" && part != "." {
			p = p.child(part)
		}
	}
	return p
}

// Dir returns the folder that holds p.
func (p Path) Dir() Path { return p.parent }

// Base returns the last element.
func (p Path) Base() string { return path.Base(p.name) }

// Abs returns the absolute path.
func (p Path) Abs() string { return p.name }

// String returns the path as messages show it: relative to the project.
func (p Path) String() string {
	if strings.HasPrefix(p.name, builtinRoot) {
		return p.name[1:]
	} else if p.IsConfined() && !strings.HasPrefix(p.name, confinedRoot) {
		return strings.Replace(p.name, "/~", "~", 1)
	}
	if relative, err := filepath.Rel(p.tree.root, p.name); err == nil && !strings.HasPrefix(relative, "../../..") {
		return relative
	}
	return p.name
}

// IsDir reports whether p is a folder, or a link to one.
func (p Path) IsDir() bool {
	info, err := p.stat()
	return err == nil && info.IsDir()
}

// IsFile reports whether p is a regular file, or a link to one.
func (p Path) IsFile() bool {
	info, err := p.stat()
	return err == nil && info.Mode().IsRegular()
}

// Type returns the type bits of p's mode, or of what it links to, if that exists.
func (p Path) Type() (kind fs.FileMode, exists bool) {
	info, err := p.stat()
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

// Mode returns the permissions of an existing path.
func (p Path) Mode() fs.FileMode {
	info, err := p.stat()
	if err != nil {
		return 0
	}
	return info.Mode().Perm()
}

// Link returns what p holds, if it is a symbolic link.
func (p Path) Link() (string, bool) {
	target, err := p.link()
	return target, err == nil
}

// Read returns the file's bytes, as they are. Every call returns the same Source.
func (p Path) Read() (*diag.Source, error) {
	if err := p.refusal(); err != nil {
		return nil, err
	}
	return p.source()
}

// List returns what a folder holds, sorted by name.
func (p Path) List() ([]Path, error) {
	if err := p.refusal(); err != nil {
		return nil, err
	}
	entries, err := p.list()
	children := lists.Map(entries, func(child fs.DirEntry) Path { return p.Join(child.Name()) })
	return slices.DeleteFunc(children, Path.isUnlisted), p.describe(err)
}

// Glob returns what matches a pattern below p, sorted. Each of its elements is as for path.Match.
func (p Path) Glob(pattern string) (matches []Path) {
	first, rest, isDeeper := strings.Cut(pattern, "/")
	children, _ := p.List() // What cannot be listed has no matches.
	for _, child := range children {
		if matched, _ := path.Match(first, child.Base()); matched && isDeeper {
			matches = append(matches, child.Glob(rest)...)
		} else if matched {
			matches = append(matches, child)
		}
	}
	return matches
}

// describe words a file system error with the name that the user knows.
func (p Path) describe(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", p, cause.Err)
	}
	return err
}
