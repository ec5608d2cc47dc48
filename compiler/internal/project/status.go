package project

import (
	"crypto"
	"encoding/hex"
	"io"
	"io/fs"
	"syscall"
)

// This file has what the modules that look at the controller ask of a path.

// Status is stat(2), or lstat(2) unless follow is set.
func (p Path) Status(follow bool) (fs.FileInfo, error) {
	if err := p.refusal(); err != nil {
		return nil, err
	} else if follow {
		return p.unguardedStat()
	}
	return p.ownInfo.get(func() (fs.FileInfo, error) { return ask(p.parent.acrossMounts().Join(p.Base()), fs.Lstat) })
}

// Right is a bit of the mode that access(2) takes.
type Right uint32

// The rights that Permits knows.
const (
	Execute Right = 1
	Read    Right = 4
)

// Permits reports whether this process has a right to p, or to what it links to.
func (p Path) Permits(right Right) bool {
	if p.IsBuiltin() {
		return p.Mode()>>6&fs.FileMode(right) != 0
	}
	return p.refusal() == nil && syscall.Access(p.acrossMounts().OnDisk(), uint32(right)) == nil
}

// Digest returns that of a regular file in hexadecimal. The file may have any size.
func (p Path) Digest(kind crypto.Hash) (string, error) {
	if err := p.refusal(); err != nil {
		return "", err
	}
	return p.digests.Get(kind, func() (string, error) {
		system, name := p.acrossMounts().system()
		file, err := system.Open(name)
		if err != nil {
			return "", p.describe(err)
		}
		defer file.Close()
		digest := kind.New()
		if _, err := io.Copy(digest, file); err != nil {
			return "", p.describe(err)
		}
		return hex.EncodeToString(digest.Sum(nil)), nil
	})
}
