package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/resolve"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// resolvers opens one for each set of sources, when it is first needed.
type resolvers struct {
	*fetcher
	relay  *relay
	dir    string
	opened map[string]opening
}

type opening struct {
	resolve.Resolver
	err error
}

func (r *resolvers) close() {
	if r.relay != nil {
		r.relay.server.Close()
	}
	os.RemoveAll(r.dir)
}

func (r *resolvers) open(ctx context.Context, d *demand) (_ resolve.Resolver, err error) {
	if r.relay == nil {
		if r.dir, err = os.MkdirTemp("", "rolec-packages-"); err != nil {
			return nil, err
		} else if r.relay, err = startRelay(r.fetcher); err != nil {
			return nil, err
		}
		r.opened = map[string]opening{}
	}
	key := fmt.Sprintf("%q %q %q", d.Shelf(), d.DescribeSources(), d.DescribeKeys())
	if _, isOpen := r.opened[key]; !isOpen {
		job := resolve.Job{Request: d.Request, Dir: filepath.Join(r.dir, fmt.Sprint(len(r.opened))), Relay: r.relay, Read: r.read}
		resolver, err := resolve.Open(ctx, job)
		r.opened[key] = opening{resolver, err}
	}
	return r.opened[key].Resolver, r.opened[key].err
}

func (r *resolvers) read(file *packages.File) ([]byte, error) {
	switch {
	case file.Download != nil:
		at := slices.IndexFunc(r.items, func(item Item) bool { return item.Name == file.Download.Name })
		if at < 0 {
			return nil, file.Download.Errorf("%s was not fetched", file.Download.Name)
		}
		entry, _ := r.Cache.Find(r.items[at].Digest) // If it is gone, it cannot be read.
		return entry.Read(entry.Size)
	case file.Local != "":
		name := file.Local
		if !filepath.IsAbs(name) {
			name = filepath.Join(r.Dir, name)
		}
		content, err := os.ReadFile(name)
		if err != nil && (!file.Optional || !errors.Is(err, fs.ErrNotExist)) {
			return nil, refusedSet{diag.Errorf(diag.Pos{}, "cannot read a key: %v", err).WithHint("check rolec_repository_keys")}
		}
		return content, nil
	}
	return []byte(file.Text), nil
}

// resolve makes a new set. Unless pins are to be updated, it keeps what it can of the nearest old one.
func (r *resolvers) resolve(ctx context.Context, d *demand) (set lockfile.PackageSet, err error) {
	if d.Obstacle != nil {
		return set, d.Obstacle
	}
	resolver, err := r.open(ctx, d)
	if err != nil {
		return set, err
	}
	solution, err := resolver.Resolve(ctx, d.Wants, nil)
	old := r.nearest(d)
	if !r.Update && len(old.Packages) > 0 && solution != nil {
		solution, err = resolver.Resolve(ctx, d.Wants, r.kept(d, old, solution))
	}
	if err != nil {
		return set, err
	}
	set = lockfile.PackageSet{Wants: d.Specs(), Lacks: lists.Distinct(solution.Lacks), Sources: d.DescribeSources()}
	for _, found := range solution.Packages {
		set.Packages = append(set.Packages, found.Package)
	}
	slices.SortFunc(set.Packages, lockfile.ComparePackages)
	if err := r.compare(d, old, set); err != nil {
		return set, err
	}
	return set, r.verify(ctx, d, resolver, set)
}

// errReported stands for errors that are among the problems already.
var errReported = errors.New("it was reported")

// verify downloads a new set, if its packages have signatures of their own.
func (r *resolvers) verify(ctx context.Context, d *demand, resolver resolve.Resolver, set lockfile.PackageSet) error {
	verifier, ok := resolver.(resolve.Verifier)
	if !ok {
		return nil
	} else if !r.download(ctx, d, set) {
		return errReported
	}
	files := map[lockfile.Package]string{}
	for _, pin := range set.Packages {
		entry, _ := r.Cache.Find(pin.Digest) // If it is gone, it fails.
		files[pin] = entry.Path
	}
	return verifier.Verify(ctx, d.Wants, files)
}

// nearest returns, of the pinned sets whose sources a request still has, the one that shares most wants with it.
func (r *resolvers) nearest(d *demand) (best lockfile.PackageSet) {
	if same, isPinned := d.Pinned(r.Pins); isPinned {
		return same
	}
	shelf, specs, most := r.Pins.Packages[d.Shelf()], d.Specs(), -1
	for _, key := range slices.Sorted(maps.Keys(shelf)) {
		shared := len(slices.DeleteFunc(slices.Clone(shelf[key].Wants), func(spec string) bool { return !slices.Contains(specs, spec) }))
		if shared > most && d.Extends(shelf[key]) {
			best, most = shelf[key], shared
		}
	}
	return best
}

// kept returns a set's packages, less those that a fresh solution takes from a source which was added, or chosen, for them.
func (r *resolvers) kept(d *demand, old lockfile.PackageSet, fresh *resolve.Solution) (keep []resolve.Kept) {
	for _, pin := range old.Packages {
		isChosen := slices.ContainsFunc(d.Wants, func(want packages.Want) bool { return want.ChoosesSourceOf(pin.Name) })
		if !isChosen && !slices.ContainsFunc(fresh.Packages, func(found resolve.Found) bool {
			return found.Name == pin.Name && !slices.Contains(old.Sources, found.Source)
		}) {
			entry, _ := r.Cache.FindSound(pin.Digest) // If it is not there, a repository may still have it.
			keep = append(keep, resolve.Kept{Package: pin, File: entry.Path})
		}
	}
	return keep
}

// compare refuses a set in which something that was pinned has vanished, or has other content under the same version.
func (r *resolvers) compare(d *demand, old, set lockfile.PackageSet) error {
	for _, want := range d.Wants {
		if slices.Contains(set.Lacks, want.Spec) && slices.Contains(old.Wants, want.Spec) && !slices.Contains(old.Lacks, want.Spec) {
			return refusedSet{diag.Errorf(want.Pos, "no repository has %s any more", want.Spec).WithHint("ask for another version, or name an archive of old ones with --mirror")}
		}
	}
	for _, pin := range set.Packages {
		isRebuilt := func(other lockfile.Package) bool {
			return other.String() == pin.String() && other.Origin == pin.Origin && other.Digest != pin.Digest
		}
		if !r.Update && slices.ContainsFunc(old.Packages, isRebuilt) {
			return refusedSet{diag.Errorf(d.Wants[0].Pos, "%s now has other content in %s", pin, pin.Origin).WithHint(updateHint)}
		}
	}
	return nil
}
