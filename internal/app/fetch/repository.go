package fetch

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// This file is how the two sources get the files of a repository.

var (
	errNotThere   = errors.New("the repository does not have it")
	errInNoFolder = refuse("copy the bundle again", "it is in no folder of --from, or is damaged")
)

// fromRepository gets the file at a path, as a URL spells that.
func (n *network) fromRepository(ctx context.Context, source packages.Source, path string) (*body, error) {
	if source.IsMirrorList {
		return n.fromMirrors(ctx, source, path)
	}
	return n.repositoryFile(ctx, fileURL(source.URL, path), source.Hidden)
}

// fileURL keeps the query of a repository's URL. A path may lead upwards, as Amazon's do, but not to another server.
func fileURL(repository, path string) string {
	base, query, hasQuery := strings.Cut(repository, "?")
	base, path = strings.TrimRight(base, "/"), strings.TrimPrefix(path, "./")
	for strings.HasPrefix(path, "../") && strings.Count(base, "/") > 2 {
		base, path = base[:strings.LastIndexByte(base, '/')], path[len("../"):]
	}
	if hasQuery {
		path += "?" + query
	}
	return base + "/" + path
}

// repositoryFile gives a mirror none of the repository's credentials.
func (n *network) repositoryFile(ctx context.Context, address string, isHidden bool) (*body, error) {
	if target, isMirrored := mirrored(n.mirrors, artifacts.WithoutCredentials(address)); isMirrored {
		address = target
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, refuse("escape the special characters in it", "its URL is not valid")
	}
	response, err := (&http.Client{Transport: watchdog{n.secure, n.timeout}, CheckRedirect: followRedirect}).Do(request)
	if err != nil {
		return nil, concealed(withoutURL(err), isHidden)
	} else if response.StatusCode == http.StatusOK {
		return &body{ReadCloser: response.Body, size: response.ContentLength, origin: "the download"}, nil
	}
	response.Body.Close()
	if response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusGone {
		return nil, errNotThere
	}
	return nil, statusError(response.StatusCode, response.Header, "put the credentials in the repository's URL")
}

func (n *network) pinnedPackage(ctx context.Context, source packages.Source, pin lockfile.Package) (*body, error) {
	return n.fromRepository(ctx, source, pin.Path)
}

// pinnedPackage finds one by its content, and looks first at the files whose names start like its own.
func (f *folders) pinnedPackage(_ context.Context, _ packages.Source, pin lockfile.Package) (*body, error) {
	name, _ := url.PathUnescape(pin.Path) // Then no ending fits.
	all := slices.Concat(f.packages, f.loose)
	for _, isLikely := range []bool{true, false} {
		for _, file := range all {
			if filepath.Ext(file.path) == path.Ext(name) && strings.HasPrefix(filepath.Base(file.path), pin.Name) == isLikely && file.has(pin.Digest) {
				return file.open()
			}
		}
	}
	return nil, errInNoFolder
}

// addPackages notes the packages of an unpacked bundle, and their pins.
func (f *folders) addPackages(dir string, lock *lockfile.Lock) {
	for shelf, sets := range lock.Packages {
		for key, set := range sets {
			f.pins.PinPackages(shelf, key, set)
		}
	}
	// A bundle may have none, and one that cannot be read is reported if it is needed.
	_ = filepath.WalkDir(filepath.Join(dir, artifacts.PackagesFolder), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				f.packages = append(f.packages, newPiece(name, 0, info.Size()))
			}
		}
		return nil
	})
}
