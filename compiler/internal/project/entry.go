package project

import (
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/replace"
)

// entry keeps what has been learnt of a path, since every host asks again. A name has only one.
type entry struct {
	tree   *tree
	name   string // absolute and clean
	parent Path

	children memo.Values[string, Path] // by their last element
	info     once[fs.FileInfo]
	ownInfo  once[fs.FileInfo]
	digests  memo.Map[crypto.Hash, string, error]
	target   once[string]
	listing  once[[]fs.DirEntry]
	content  once[*diag.Source]
	followed once[Path]
	private  once[bool]
	guarded  atomic.Pointer[access]
}

// once is a result that is found when it is first asked for. Of those who ask at the same time, all get the same.
type once[T any] struct{ found atomic.Pointer[result[T]] }

type result[T any] struct {
	value T
	err   error
}

func (o *once[T]) get(find func() (T, error)) (T, error) {
	if o.found.Load() == nil {
		value, err := find()
		o.found.CompareAndSwap(nil, &result[T]{value, err})
	}
	found := o.found.Load()
	return found.value, found.err
}

func (p Path) child(name string) Path {
	return p.children.Get(name, func() Path {
		return Path{&entry{tree: p.tree, name: path.Join(p.name, name), parent: p}}
	})
}

// ask puts a question about p to its file system, unless its folder is missing there.
func ask[T any](p Path, question func(fs.FS, string) (T, error)) (answer T, err error) {
	system, name := p.system()
	if path.Dir(name) != "." && len(p.tree.mounts) == 0 { // With mounts, that look would follow links, which asks this.
		if _, err := p.parent.unguardedStat(); errors.Is(err, fs.ErrNotExist) {
			return answer, err
		}
	}
	return question(system, name)
}

func (p Path) unguardedStat() (fs.FileInfo, error) {
	return p.info.get(func() (fs.FileInfo, error) { return ask(p.acrossMounts(), fs.Stat) })
}

func (p Path) link() (string, error) {
	return p.target.get(func() (string, error) { return ask(p, fs.ReadLink) })
}

// list leaves out drafts, or a task that copies a folder could take in the hosts that a build has written so far.
func (p Path) list() ([]fs.DirEntry, error) {
	return p.listing.get(func() ([]fs.DirEntry, error) {
		entries, err := ask(p.acrossMounts(), fs.ReadDir)
		return slices.DeleteFunc(entries, replace.IsDraft), err
	})
}

func (p Path) source() (*diag.Source, error) {
	return p.content.get(func() (*diag.Source, error) {
		info, err := p.unguardedStat()
		switch {
		case err != nil:
			return nil, p.describe(err)
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("cannot read %s: it is not a regular file", p)
		case info.Size() > MaxFileSize:
			return nil, fmt.Errorf("cannot read %s: it is larger than the limit of %d MiB", p, MaxFileSize>>20)
		}
		data, err := fs.ReadFile(p.acrossMounts().system())
		return &diag.Source{Name: p.String(), Text: string(data)}, p.describe(err)
	})
}
