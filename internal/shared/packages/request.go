// Package packages reads, from a compiled program, which packages a host wants
// and where it would get them. It runs nothing and opens no connection.
//
// Package resolve turns such a request into a set of files, package fetch pins
// and downloads them, and targets/bundle finds the set again by the request's key.
package packages

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// Request is all that decides which packages one host needs.
type Request struct {
	Host ir.Host
	// Manager is empty if neither the platform nor rolec_repositories tells.
	Manager platform.PackageManager
	// Archive is the platform's, and empty for generic.
	Archive platform.Archive
	Wants   []Want
	Sources []Source
	// Keys are trusted for the sources that name none, besides the keyring of Archive.
	Keys []*File
	// Preferences are the files that tell the manager which source to prefer.
	Preferences []*File
	// Obstacle, if set, says why the request cannot be resolved.
	Obstacle *diag.Diagnostic
	// HasGivenKeys says that some of Keys are from rolec_repository_keys.
	HasGivenKeys bool
	// IsSecret says that its wants and sources may not be shown.
	IsSecret bool

	// mayTellSecrets says that a secret was read to make some part of it.
	mayTellSecrets bool
}

// Want is one package that a task installs, or that is declared.
type Want struct {
	Pos diag.Pos
	// Step is nil for one that is declared.
	Step *ir.Package
	// Spec is in the manager's notation. If File is set, it only describes that.
	Spec string
	File *File
	// Options are those of the manager's arguments that decide what comes with it.
	Options []string
	// May says that only the node knows whether it is wanted.
	May bool
}

// ChoosesSourceOf reports whether the want says which source it prefers for a package.
func (w Want) ChoosesSourceOf(name string) bool {
	return deb.ParseSpec(w.Spec).FitsName(name) && slices.ContainsFunc(w.Options, func(option string) bool { return strings.HasPrefix(option, TargetRelease) })
}

// Source is one repository.
type Source struct {
	Pos diag.Pos
	// URL may have credentials. Hidden says that no part of it may be shown.
	URL    string
	Hidden bool
	// Parts say what is read there: for apt, the suite and then the components.
	Parts []string
	// Options are settings in the manager's own words. None of them loosens the check of a signature.
	Options map[string]string
	// Keys, if there are any, are the only ones that may sign it.
	Keys []*File
	// IsDefault marks one of the platform's. Unvouched says that rolec has not seen which key the host would trust.
	IsDefault, Unvouched bool
}

// Origin returns what the source is called in rolec.lock and in messages.
func (s Source) Origin() string { return artifacts.PublicName(strings.TrimRight(s.URL, "/"), s.Hidden) }

func (s Source) String() string { return strings.Join(append([]string{s.Origin()}, s.Parts...), " ") }

// reader follows a program's steps for one package manager.
type reader interface {
	// step sees each step, before the host's files do.
	step(site *wiring.Site)
	// install says that the host installs something, from the sources that its files then have.
	install()
	// options returns those of a step's arguments that decide what comes with a package.
	options(arguments []string) []string
	// finish completes the request.
	finish()
}

// readers has a row for each manager whose packages can be resolved.
var readers = map[platform.PackageManager]func(*Request, *hostFiles, ir.Offline) reader{platform.Apt: newAptReader}

var stepManagers = map[ir.PackageManager]platform.PackageManager{ir.Apt: platform.Apt, ir.Dnf: platform.Dnf}

// Of returns a host's request. It must be called after Needs.FollowPins, and before the program is rewritten.
func Of(needs *artifacts.Needs) *Request {
	host, offline := needs.Program.Host, needs.Program.Offline
	r := &Request{Host: host, HasGivenKeys: len(offline.RepositoryKeys) > 0, mayTellSecrets: offline.ReadsSecrets}
	if found, _ := platform.Find(host.Platform); found.OS != nil {
		r.Manager, r.Archive = found.OS.Packages, found.OS.Archive
	} else if slices.ContainsFunc(offline.Repositories, func(given ir.Repository) bool { return isAptLine(given.Text) }) {
		r.Manager = platform.Apt
	}
	files := newHostFiles(needs)
	var read reader = noReader{r}
	if newReader := readers[r.Manager]; newReader != nil {
		read = newReader(r, files, offline)
	}
	for _, site := range needs.Sites {
		if step, ok := site.Step.(*ir.Package); ok && r.addStep(step, site, files, read, offline) {
			read.install()
		}
		read.step(site)
		files.follow(site)
	}
	for _, declared := range offline.Packages {
		if declared.Name != "" && !isPreinstalled(offline, declared.Name) {
			r.Wants = append(r.Wants, Want{Pos: declared.Pos, Spec: declared.Name, Options: read.options(nil)})
			read.install()
		}
	}
	if len(r.Wants) > 0 {
		read.finish()
	}
	return r
}

func (r *Request) addStep(step *ir.Package, site *wiring.Site, files *hostFiles, read reader, offline ir.Offline) (wantsAny bool) {
	if !slices.Contains([]ir.PackageState{ir.PackagesPresent, ir.PackagesLatest, ir.PackagesRepaired}, step.State) ||
		r.Manager != platform.NoPackages && step.Manager != ir.AnyManager && stepManagers[step.Manager] != r.Manager {
		return false
	}
	var arguments []string
	items, _ := step.Options.(ir.Items)
	for _, item := range items {
		if known, ok := ir.Known(item); ok {
			arguments = append(arguments, known)
		}
	}
	before := len(r.Wants)
	want := Want{Pos: site.Task.Origin.Pos, Step: step, Options: read.options(arguments), May: site.May()}
	if step.Archive != nil {
		if want.File = files.named(site, step.Archive); want.File.IsKnown() {
			want.Spec = want.File.String()
			r.Wants = append(r.Wants, want)
		}
	} else if names, known := ir.KnownList(step.Names); known {
		for _, want.Spec = range names {
			if !isPreinstalled(offline, want.Spec) {
				r.Wants = append(r.Wants, want)
			}
		}
	}
	r.noteSecrets(site.Task)
	return len(r.Wants) > before
}

func isPreinstalled(offline ir.Offline, spec string) bool {
	if end := strings.IndexAny(spec, ":<=> "); end >= 0 {
		spec = spec[:end]
	}
	return slices.Contains(offline.Preinstalled, spec)
}

func (r *Request) noteSecrets(task *ir.Task) {
	r.mayTellSecrets = r.mayTellSecrets || task != nil && len(task.Secrets) > 0
}

// obstruct keeps the first reason why the request cannot be resolved.
func (r *Request) obstruct(problem *diag.Diagnostic) {
	if r.Obstacle == nil {
		r.Obstacle = problem
	}
}

// noReader is for a host whose manager is not known, or has no reader.
type noReader struct{ *Request }

func (noReader) step(*wiring.Site)         {}
func (noReader) install()                  {}
func (noReader) options([]string) []string { return nil }

func (n noReader) finish() {
	n.obstruct(diag.Errorf(n.Wants[0].Pos, "rolec knows no repositories for the platform %s", n.Host.Platform).WithHint("name the hosts' release in rolec_platform"))
}

// Shelf returns where in rolec.lock the request's set is.
func (r *Request) Shelf() string { return r.Host.Platform + "/" + r.Host.Arch }

// Specs lists what is wanted, in order.
func (r *Request) Specs() []string {
	return lists.Distinct(lists.Map(r.Wants, func(w Want) string { return artifacts.WithoutCredentials(w.Spec) }))
}

// DescribeSources returns the lines of PackageSet.Sources.
func (r *Request) DescribeSources() []string {
	lines := lists.Map(r.Sources, Source.String)
	for _, file := range r.Preferences {
		lines = append(lines, preferencesLine+file.String())
	}
	return lists.Distinct(lines)
}

// DescribeKeys returns a text that is the same for requests which trust the same keys. It is not to be stored.
func (r *Request) DescribeKeys() string {
	describe := func(f *File) string { return f.Local + f.String() }
	return fmt.Sprintf("%q %q", lists.Map(r.Keys, describe), lists.Map(r.Sources, func(s Source) []string { return lists.Map(s.Keys, describe) }))
}

const preferencesLine = "preferences "

// Extends reports whether the request has all the sources of a set, and the same preferences among them.
func (r *Request) Extends(set lockfile.PackageSet) bool {
	own := r.DescribeSources()
	return !slices.ContainsFunc(set.Sources, func(line string) bool { return !slices.Contains(own, line) }) &&
		!slices.ContainsFunc(own, func(line string) bool {
			return strings.HasPrefix(line, preferencesLine) && !slices.Contains(set.Sources, line)
		})
}

// Key is the same for hosts that one set serves. It does not depend on keys, credentials or the order of tasks.
func (r *Request) Key() string {
	wants := lists.Map(r.Wants, func(w Want) string { return fmt.Sprintf("%q %q", artifacts.WithoutCredentials(w.Spec), w.Options) })
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", r.Shelf(), lists.Distinct(wants), r.DescribeSources())))
}

// Pinned returns the set that some pins have for the request.
func (r *Request) Pinned(pins lockfile.Pins) (lockfile.PackageSet, bool) {
	set, found := pins.Packages[r.Shelf()][r.Key()]
	return set, found && r.Obstacle == nil
}

// Downloads lists those that a resolver may have to read.
func (r *Request) Downloads() (all []*artifacts.Download) {
	files := slices.Concat(r.Keys, r.Preferences, lists.Map(r.Wants, func(w Want) *File { return w.File }))
	for _, source := range r.Sources {
		files = append(files, source.Keys...)
	}
	for _, file := range files {
		if file != nil && file.Download != nil {
			all = append(all, file.Download)
		}
	}
	return all
}
