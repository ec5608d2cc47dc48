package prepare

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/gitignore"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// This file finds the files that work makes without naming them, as a script does. Nothing else would keep a review from showing them.

// SideFiles implements answers.Maker.
func (p *Preparer) SideFiles() []string { return p.store.SideFiles() }

// looseFiles returns the size and time of each file of the project that git neither tracks nor ignores.
func (p *Preparer) looseFiles() map[string]string {
	var git gitignore.Files
	found, root := map[string]string{}, p.options.Home
	if filetree.Holds(p.options.Root, root) {
		root = p.options.Root
	}
	resolved, _ := filepath.EvalSymlinks(root)
	top := cmp.Or(git.Top(resolved), resolved)
	if git.Ignores(resolved, top) {
		top = resolved
	}
	own := []string{filepath.Join(p.options.Home, secrets.Folder), filepath.Join(p.options.Home, answers.PublicFile)}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil //nolint:nilerr // A build cannot read it either.
		}
		path, forGit := filepath.Join(root, name), filepath.Join(resolved, name)
		isPrivate := entry.Name() == ".git" || slices.Contains(own, path) || strings.HasPrefix(path, p.store.Home+"/.") && root == p.store.Home || git.Ignores(forGit, top)
		if isPrivate && entry.IsDir() {
			return fs.SkipDir
		} else if isPrivate || entry.IsDir() || git.Tracks(forGit) {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			found[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return found
}

// noteSideFiles records the loose files that have been written since they were as before.
func (p *Preparer) noteSideFiles(before map[string]string, work []answers.Asked) {
	after, made := p.looseFiles(), p.store.SideFiles()
	for _, a := range work {
		for _, named := range a.Written {
			delete(after, named)
		}
	}
	for path, state := range after {
		if state != before[path] {
			made = append(made, path)
		}
	}
	p.store.SetSideFiles(made)
}
