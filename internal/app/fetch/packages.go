package fetch

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// Set is the packages of the hosts with the same request. The cache has them all.
type Set struct {
	Shelf, Key string
	lockfile.PackageSet
}

// demand is one request, and all the hosts that have it.
type demand struct {
	*packages.Request
	hosts []string
	// failure says why it could not be resolved.
	failure error
}

func (d *demand) about(problem *diag.Diagnostic) *diag.Diagnostic {
	problem.Hosts = d.hosts
	return problem
}

func groupRequests(requests []*packages.Request) (demands []*demand) {
	byKey := map[string]*demand{}
	for _, r := range requests {
		if len(r.Wants) == 0 {
			continue
		}
		key := r.Key()
		if r.Obstacle != nil {
			key += r.Obstacle.Error()
		}
		if byKey[key] == nil {
			byKey[key] = &demand{Request: r}
			demands = append(demands, byKey[key])
		}
		byKey[key].hosts = append(byKey[key].hosts, r.Host.Name)
	}
	return demands
}

// packages fetches the hosts' packages, and takes from files those that it needs for that, such as keys. It
// works in a draft of the cache, and so can leave all as it was if a repository is not what the lock or its keys say.
func (f *fetcher) packages(ctx context.Context, files map[string][]*artifacts.Download) {
	demands := groupRequests(f.Packages)
	if len(demands) == 0 {
		return
	}
	cache := f.Cache
	draft, err := cache.Draft()
	if f.problems.Add(err); err != nil {
		f.incomplete = true
		return
	}
	defer draft.Discard()
	f.Cache = draft.Cache
	defer func() { f.Cache = cache }()

	f.files(ctx, takeNeeded(files, demands))
	resolvers := &resolvers{fetcher: f}
	defer resolvers.close()
	for _, d := range demands {
		if ctx.Err() != nil || f.refused {
			break
		} else if set, found := f.setFor(ctx, d, resolvers); !found || !f.download(ctx, d, set) {
			f.incomplete = f.incomplete || d.failure == nil
		} else if f.noteLacks(d, set); len(set.Packages) > 0 {
			f.sets = append(f.sets, Set{d.Shelf(), d.Key(), set})
		}
	}
	if f.reportUnresolved(demands); !f.refused {
		f.problems.Add(draft.Commit())
	}
}

// takeNeeded moves out of files those that the demands need, with their lists of checksums.
func takeNeeded(files map[string][]*artifacts.Download, demands []*demand) map[string][]*artifacts.Download {
	taken := map[string][]*artifacts.Download{}
	var take func(name string)
	take = func(name string) {
		same := files[name]
		if delete(files, name); same != nil {
			taken[name] = same
		}
		for _, d := range same {
			if d.Sums != nil {
				take(d.Sums.Name)
			}
		}
	}
	for _, d := range demands {
		for _, download := range d.Downloads() {
			take(download.Name)
		}
	}
	return taken
}

const byHandHint = "give rolec bundle the files with --packages, such as the folder packages of an unpacked bundle"

// setFor returns the pinned set, or one that a bundle offers, or else a new one.
func (f *fetcher) setFor(ctx context.Context, d *demand, resolvers *resolvers) (lockfile.PackageSet, bool) {
	if d.ReadLists(resolvers.read) != nil { // The download has been reported.
		return lockfile.PackageSet{}, false
	}
	pinned, isPinned := d.Pinned(f.Pins)
	offered, isOffered := d.Pinned(f.offered)
	switch {
	case isOffered && (f.Update || !isPinned):
		return offered, true
	case isPinned && (!f.Update || len(f.From) > 0):
		return pinned, true
	case len(f.From) > 0:
		f.report(d.about(diag.Noticef(d.Wants[0].Pos, "no packages were fetched: neither %s nor a bundle of --from has pins for these tasks", lockfile.Name).
			WithHint(byHandHint)))
		return pinned, false
	}
	set, err := resolvers.resolve(ctx, d)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errReported) {
		d.failure, f.refused = err, f.refused || isRefusal(err)
	}
	return set, err == nil
}

// noteLacks names the wants that are left for --packages. bundle fails if that does not have them either.
func (f *fetcher) noteLacks(d *demand, set lockfile.PackageSet) {
	for _, want := range d.Wants {
		if spec := artifacts.WithoutCredentials(want.Spec); slices.Contains(set.Lacks, spec) {
			f.report(d.about(diag.Noticef(want.Pos, "no repository has %s for %s on %s", spec, d.Host.Platform, d.Host.Arch).
				WithHint("check its name and version, look again with --update, or give rolec bundle its file with --packages")))
		}
	}
}

// download puts a set into the cache, and reports whether that has it all.
func (f *fetcher) download(ctx context.Context, d *demand, set lockfile.PackageSet) bool {
	failures := make([]error, len(set.Packages))
	var jobs []func()
	for i, pin := range set.Packages {
		jobs = append(jobs, func() { failures[i] = f.downloadPackage(ctx, d, pin) })
	}
	f.inParallel(jobs)
	// A folder need not have them, unless it is a bundle that says so: they may be collected by hand.
	_, isOffered := d.Pinned(f.offered)
	var absent []string
	for i, err := range failures {
		if err == nil {
			continue
		} else if errors.Is(err, errInNoFolder) && !isOffered {
			absent = append(absent, set.Packages[i].Name)
			continue
		}
		pin, hint := set.Packages[i], hintFor(err)
		if errors.Is(err, errNotThere) {
			hint = "pin what it has now with --update, name an archive of old versions with --mirror, or take the file from an earlier bundle with --from"
		}
		f.refused = f.refused || errors.Is(err, errNotThere) || errors.Is(err, errOtherContent)
		f.report(d.about(diag.Errorf(d.Wants[0].Pos, "cannot fetch the package %s from %s: %v", pin, pin.Origin, err).WithHint("%s", hint)))
	}
	if len(absent) > 0 {
		f.report(d.about(diag.Noticef(d.Wants[0].Pos, "no folder of --from has these packages as they are pinned: %s", strings.Join(absent, ", ")).WithHint(byHandHint)))
	}
	return errors.Join(failures...) == nil
}

var errOtherContent = refuse("find out why it changed; if you trust the repository, run: rolec fetch --update", "its content is not what was signed and pinned")

func (f *fetcher) downloadPackage(ctx context.Context, d *demand, pin lockfile.Package) error {
	if _, seen := f.seenPackages.Load(pin.Digest); seen {
		return nil
	}
	entry, cached := f.Cache.FindSound(pin.Digest)
	if !cached {
		// The lock has no credentials, and does not decide which servers are asked.
		at := slices.IndexFunc(d.Sources, func(source packages.Source) bool { return source.Origin() == pin.Origin })
		if at < 0 {
			return refuse("run: rolec fetch --update", "that is none of the hosts' repositories")
		}
		var err error
		open := func() (*body, error) { return f.source.pinnedPackage(ctx, d.Sources[at], pin) }
		entry, err = f.store(ctx, pin.Name, d.Host.Arch, open, func(entry artifacts.Entry, _ *body) error {
			if entry.Digest != pin.Digest {
				return errOtherContent
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	f.seenPackages.Store(pin.Digest, true)
	f.done(Item{Name: pin.Name + " " + pin.Version, Arch: pin.Arch, Digest: pin.Digest, Size: entry.Size, WasCached: cached, IsPackage: true})
	return nil
}
