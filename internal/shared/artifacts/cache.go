package artifacts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

const (
	// CacheVariable is the environment variable that moves the cache.
	CacheVariable = "ROLEC_CACHE_DIR"
	cacheVersion  = "v1"
	maxSumsSize   = 16 << 20
)

// Cache holds files as v1/ARCH/sha256/HEX. A file gets its name only when it is
// whole and on disk, so any number of processes may share the cache with no lock.
type Cache struct {
	dir string
	// below is set in a Draft.
	below *Cache
}

// CacheAt returns the cache in a folder, which need not exist.
func CacheAt(dir string) Cache { return Cache{dir: filepath.Join(dir, cacheVersion)} }

// UserCacheDir returns the folder of the cache that the commands use.
func UserCacheDir() (string, error) {
	if dir := os.Getenv(CacheVariable); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", diag.Errorf(diag.Pos{}, "there is no folder for the cache: %v", err).WithHint("name one in %s", CacheVariable)
	}
	return filepath.Join(dir, "rolec"), nil
}

// Entry is a file in the cache.
type Entry struct {
	Path, Digest string
	Size         int64
}

func (c Cache) path(arch, digest string) string {
	return filepath.Join(c.dir, arch, "sha256", Hex(digest))
}

// Find returns the entry with a digest, for whichever architecture it was fetched. It does not read it.
func (c Cache) Find(digest string) (Entry, bool) {
	if !lockfile.IsDigest(digest) {
		return Entry{}, false
	}
	for _, arch := range slices.Sorted(maps.Keys(platform.Machines)) {
		if info, err := os.Stat(c.path(arch, digest)); err == nil && info.Mode().IsRegular() {
			return Entry{c.path(arch, digest), digest, info.Size()}, true
		}
	}
	if c.below != nil {
		return c.below.Find(digest)
	}
	return Entry{}, false
}

// FindSound is Find, but reads the entry, and removes it if it is damaged.
func (c Cache) FindSound(digest string) (Entry, bool) {
	entry, found := c.Find(digest)
	if !found {
		return Entry{}, false
	}
	if sum, err := entry.Sum("sha256"); err == nil && sum.String() == digest {
		return entry, true
	}
	if os.Remove(entry.Path) != nil {
		return Entry{}, false
	}
	return c.FindSound(digest)
}

// Sum reads the entry, and returns its checksum by an algorithm.
func (e Entry) Sum(algorithm string) (Checksum, error) {
	file, err := os.Open(e.Path)
	if err != nil {
		return Checksum{}, err
	}
	defer file.Close()
	return Checksum{Algorithm: algorithm}.Of(file)
}

// Read returns the content of an entry that is expected to be small.
func (e Entry) Read(limit int64) ([]byte, error) {
	if e.Size > limit {
		return nil, fmt.Errorf("it has %d bytes, which is too many for what it should be", e.Size)
	}
	content, err := os.ReadFile(e.Path)
	if err == nil && fmt.Sprintf("%x", sha256.Sum256(content)) != Hex(e.Digest) {
		return nil, fmt.Errorf("%s is damaged", e.Path)
	}
	return content, err
}

// Manifest returns the manifest with a digest.
func (c Cache) Manifest(digest string) (*Manifest, error) {
	entry, found := c.Find(digest)
	if !found {
		return nil, fs.ErrNotExist
	}
	text, err := entry.Read(MaxManifestSize)
	if err != nil {
		return nil, err
	}
	return ParseManifest(text)
}

// LookUp returns the checksum that a list of them, with this digest, gives a download.
func (c Cache) LookUp(d *Download, listDigest string) (Checksum, error) {
	entry, found := c.Find(listDigest)
	if !found {
		return Checksum{}, fmt.Errorf("its list of checksums, %s, is not in the cache", d.Sums.Name)
	}
	list, err := entry.Read(maxSumsSize)
	if err != nil {
		return Checksum{}, fmt.Errorf("%s: %w", d.Sums.Name, err)
	}
	hex, found := findSum(string(list), FileName(d.URL))
	if !found {
		return Checksum{}, fmt.Errorf("%s has no checksum for it", d.Sums.Name)
	}
	return Checksum{d.Checksum.Algorithm, hex}, nil
}

// Store copies content into the cache, unless accept refuses the finished copy.
func (c Cache) Store(arch string, content io.Reader, accept func(Entry) error) (Entry, error) {
	partial := filepath.Join(c.dir, "partial")
	if err := errors.Join(os.MkdirAll(partial, 0o700), os.MkdirAll(c.path(arch, ""), 0o700)); err != nil {
		return Entry{}, err
	}
	var file *os.File
	_, claim, err := replace.ClaimNew(func() (name string, err error) {
		_ = file.Close() // That of a try before, if any.
		if file, err = os.CreateTemp(partial, ""); err != nil {
			return "", err
		}
		return file.Name(), nil
	})
	if err != nil {
		return Entry{}, err
	}
	defer claim.Close()
	defer os.Remove(file.Name())
	defer file.Close()

	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, sum), content)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{file.Name(), fmt.Sprintf("sha256:%x", sum.Sum(nil)), size}
	if err := accept(entry); err != nil {
		return Entry{}, err
	}
	if err := file.Sync(); err != nil {
		return Entry{}, err
	}
	entry.Path = c.path(arch, entry.Digest)
	return entry, os.Rename(file.Name(), entry.Path)
}

// Sweep removes what killed processes have left. What it cannot remove does no harm.
func (c Cache) Sweep() {
	partial := filepath.Join(c.dir, "partial")
	files, _ := os.ReadDir(partial)
	for _, file := range files {
		if claim, err := replace.Claim(filepath.Join(partial, file.Name())); err == nil {
			os.RemoveAll(claim.Name())
			claim.Close()
		}
	}
}
