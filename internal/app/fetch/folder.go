package fetch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// folders is the source that reads the folders of --from. They may come from
// anyone, so it follows no link below them, and no name in them becomes a path that it writes.
type folders struct {
	// loose holds the files that were obtained by hand.
	loose []*piece
	// packages holds those of bundles.
	packages []*piece
	// blobs holds, by digest, what claims to have it: the files of bundles and of OCI layouts.
	blobs map[string]*piece
	// images maps the full names in OCI layouts to digests.
	images map[string][]artifacts.Descriptor
	pins   lockfile.Pins
	wanted map[string][]*artifacts.Download
}

// piece is a file, or a member of an archive.
type piece struct {
	path         string
	offset, size int64
	digest       func() (string, error)
}

func newPiece(path string, offset, size int64) *piece {
	p := &piece{path: path, offset: offset, size: size}
	p.digest = sync.OnceValues(func() (string, error) {
		b, err := p.open()
		if err != nil {
			return "", err
		}
		defer b.Close()
		return artifacts.DigestOf(b)
	})
	return p
}

func (p *piece) open() (*body, error) {
	file, err := os.Open(p.path)
	if err != nil {
		return nil, refuse("make it readable", "%v", err)
	}
	return &body{ReadCloser: readCloser{io.NewSectionReader(file, p.offset, p.size), file}, size: p.size, origin: p.path}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}

func openFolders(roots []string, wanted map[string][]*artifacts.Download) (*folders, error) {
	f := &folders{blobs: map[string]*piece{}, images: map[string][]artifacts.Descriptor{}, wanted: wanted}
	for _, root := range roots {
		resolved, err := filepath.EvalSymlinks(root)
		if err == nil {
			err = filepath.WalkDir(resolved, f.visit)
		}
		if _, isWorded := errors.AsType[*diag.Diagnostic](err); isWorded {
			return nil, err
		} else if err != nil {
			return nil, diag.Errorf(diag.Pos{}, "cannot read %s: %v", root, err).WithHint("give --from a folder of files, or an unpacked bundle")
		}
	}
	return f, nil
}

func (f *folders) visit(path string, entry fs.DirEntry, err error) error {
	switch {
	case entry != nil && entry.Name() == "lost+found":
		return fs.SkipDir
	case err != nil:
		return err
	case entry.IsDir() && artifacts.BundleFormat(path) != "":
		if err := f.addBundle(path); err != nil {
			return err
		}
		return fs.SkipDir // Its own files, such as install.sh, are nobody's downloads.
	case !entry.Type().IsRegular():
		return nil
	}
	info, err := entry.Info()
	if err != nil {
		return err
	}
	file := newPiece(path, 0, info.Size())
	f.loose = append(f.loose, file)
	if filepath.Ext(path) == ".tar" {
		f.addArchive(path)
	} else {
		f.addLayoutFile(filepath.ToSlash(path), file)
	}
	return nil
}

func (f *folders) addBundle(dir string) error {
	if format := artifacts.BundleFormat(dir); format != artifacts.Format {
		return diag.Errorf(diag.Pos{}, "%s has the format %q, and this rolec reads only %q", dir, format, artifacts.Format).WithHint("use the rolec that made it")
	}
	if info, err := os.Lstat(filepath.Join(dir, lockfile.Name)); err != nil || !info.Mode().IsRegular() {
		return diag.Errorf(diag.Pos{}, "the bundle in %s lacks its %s", dir, lockfile.Name).WithHint("unpack it again")
	}
	lock, err := lockfile.Read(dir)
	if err != nil {
		return err
	}
	for name, pin := range lock.Downloads {
		f.pins.PinDownload(name, pin)
	}
	for name, digests := range lock.Images {
		for arch, digest := range digests {
			f.pins.PinImage(name, arch, digest)
		}
	}
	f.addPackages(dir, lock)
	entries, _ := os.ReadDir(filepath.Join(dir, artifacts.Folder)) // A bundle may have no artifacts.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			f.blobs["sha256:"+entry.Name()] = newPiece(filepath.Join(dir, artifacts.Folder, entry.Name()), 0, info.Size())
		}
	}
	return nil
}

// file finds a download by its content if its digest is known, and otherwise by its name.
func (f *folders) file(_ context.Context, d *artifacts.Download, digest string) (*body, error) {
	if blob := f.blobs[digest]; blob != nil {
		if got, err := blob.digest(); err == nil && got != digest {
			return nil, refuse("copy it again", "%s is damaged", blob.path)
		}
		return blob.open()
	}
	named, err := f.byName(d)
	if digest != "" && (err != nil || !named.has(digest)) {
		for _, file := range f.loose {
			if file.has(digest) {
				return file.open()
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return named.open()
}

func (p *piece) has(digest string) bool {
	got, err := p.digest()
	return err == nil && got == digest
}

// byName returns the file whose path ends most like the URL, if it is no other URL's as much.
func (f *folders) byName(d *artifacts.Download) (*piece, error) {
	var best *piece
	most, tied := 0, false
	for _, file := range f.loose {
		if n := commonEnd(file.path, d.URL); n > most {
			best, most, tied = file, n, false
		} else if n == most {
			tied = true
		}
	}
	if best == nil {
		return nil, refuse("put it there, under the name that ends its URL, or as index.html if that ends in a slash", "it is in no folder of --from")
	}
	for name, other := range f.wanted {
		tied = tied || name != d.Name && commonEnd(best.path, other[0].URL) >= most
	}
	if tied {
		return nil, refuse("put it in folders that are named as in its URL, or give the task a SHA-256 checksum", "its name does not tell which file of --from it is")
	}
	return best, nil
}

// commonEnd rates how alike a file's path and a URL end: 2 for each last part that they have in common.
func commonEnd(path, address string) int {
	parsed, err := url.Parse(address)
	if err != nil {
		return 0
	}
	parts, name := strings.Split(filepath.ToSlash(path), "/"), parsed.Host+parsed.Path
	if folder := strings.TrimRight(name, "/"); folder != name || parsed.Path == "" {
		// Such a URL names no file. wget and browsers save it as index.html, which says less than its last part.
		return max(2*sharedEnd(parts, strings.Split(folder+"/index.html", "/"))-1, 2*sharedEnd(parts, strings.Split(folder, "/")))
	}
	return 2 * sharedEnd(parts, strings.Split(name, "/"))
}

func sharedEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
