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
	// Lists are downloads that name more sources. ReadLists adds those.
	Lists []*File
	// Obstacle, if set, says why the request cannot be resolved.
	Obstacle *diag.Diagnostic
	// HasGivenKeys says that some of Keys are from rolec_repository_keys, and HasGivenRepositories that rolec_repositories is set.
	HasGivenKeys, HasGivenRepositories bool
	// IsSecret says that its wants and sources may not be shown.
	IsSecret bool

	// mayTellSecrets says that a secret was read to make some part of it.
	mayTellSecrets bool
	// addList adds the sources in the text of one of Lists. listKeys are the files that those may name as their keys.
	addList  func(list *File, text string)
	listKeys []*File
}

// Want is one package that a task installs, or that is declared.
type Want struct {
	Pos diag.Pos
	// Step is nil for one that is declared.
	Step *ir.Package
	// Spec is in the manager's notation. If File or At is set, it only describes that.
	Spec string
	File *File
	// Path is where dnf finds File on the host.
	Path string
	// At is the source that is this one package, where a task gives dnf a URL.
	At *Source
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
	// Parts say what is read there: for apt, the suite and then the components; for dnf, its ID and then some settings.
	Parts []string
	// Options are settings in the manager's own words. None of them loosens the check of a signature.
	Options map[string]string
	// Keys, if there are any, are the only ones that may sign it. dnf trusts the request's too.
	Keys []*File
	// IsDefault marks one of the platform's. Unvouched says that rolec has not seen which key the host would trust.
	IsDefault, Unvouched bool

	// The rest is for dnf. IsMirrorList says that URL lists servers, and IsFile that the source is the one package at Parts[0].
	IsMirrorList, IsFile bool
	// Disabled says that only the wants which enable it use it, and SignsIndex that its index must have a signature.
	Disabled, SignsIndex bool
	// List is the one of Request.Lists that names it, if any does.
	List *File
}

// Origin returns what the source is called in rolec.lock and in messages.
func (s Source) Origin() string { return artifacts.PublicName(strings.TrimRight(s.URL, "/"), s.Hidden) }

func (s Source) String() string {
	if s.List != nil { // A request's key must not depend on what only fetch reads.
		return s.List.String()
	}
	return strings.Join(append([]string{s.Origin()}, s.Parts...), " ")
}

// ListHint is the remedy for repositories that rolec cannot see.
const ListHint = "list all the hosts' repositories in rolec_repositories"

// reader follows a program's steps for one package manager.
type reader interface {
	// step sees each step, before the host's files do.
	step(site *wiring.Site)
	// want completes one that has a Spec. site is nil for one that is declared.
	want(want Want, site *wiring.Site) Want
	// install says that the host installs something, from the sources that its files then have.
	install()
	// options returns those of a step's arguments that decide what comes with a package.
	options(arguments []string) []string
	// finish completes the request.
	finish()
}

// readers has a row for each manager whose packages can be resolved.
var readers = map[platform.PackageManager]func(*Request, *hostFiles, ir.Offline) reader{platform.Apt: newAptReader, platform.Dnf: newDnfReader}

var stepManagers = map[ir.PackageManager]platform.PackageManager{ir.Apt: platform.Apt, ir.Dnf: platform.Dnf}

// Of returns a host's request. It must be called after Needs.FollowPins, and before the program is rewritten.
func Of(needs *artifacts.Needs) *Request {
	host, offline := needs.Program.Host, needs.Program.Offline
	r := &Request{Host: host, HasGivenKeys: len(offline.RepositoryKeys) > 0, HasGivenRepositories: len(offline.Repositories) > 0, mayTellSecrets: offline.ReadsSecrets}
	if found, _ := platform.Find(host.Platform); found.OS != nil {
		r.Manager, r.Archive = found.OS.Packages, found.OS.Archive
	} else if slices.ContainsFunc(offline.Repositories, func(given ir.Repository) bool { return isAptLine(given.Text) }) {
		r.Manager = platform.Apt
	} else if slices.ContainsFunc(offline.Repositories, func(given ir.Repository) bool { return isRepoText(given.Text) }) {
		r.Manager = platform.Dnf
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
			r.Wants = append(r.Wants, read.want(Want{Pos: declared.Pos, Spec: declared.Name, Options: read.options(nil)}, nil))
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
				r.Wants = append(r.Wants, read.want(files.withRPM(want), site))
			}
		}
	}
	r.noteSecrets(site.Task)
	return len(r.Wants) > before
}

func isPreinstalled(offline ir.Offline, spec string) bool {
	return slices.Contains(offline.Preinstalled, spec) || slices.Contains(offline.Preinstalled, NameIn(spec))
}

// NameIn returns a spec less any architecture or bound.
func NameIn(spec string) string {
	if end := strings.IndexAny(spec, ":<=> "); end >= 0 {
		return spec[:end]
	}
	return spec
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

func (noReader) want(want Want, _ *wiring.Site) Want { return want }

func (n noReader) finish() {
	n.obstruct(diag.Errorf(n.Wants[0].Pos, "rolec knows no repositories for the platform %s", n.Host.Platform).WithHint("name the hosts' system and release in rolec_platform, or %s", ListHint))
}

// Shelf returns where in rolec.lock the request's set is.
func (r *Request) Shelf() string { return r.Host.Platform + "/" + r.Host.Arch }

// Specs lists what is wanted, in order.
func (r *Request) Specs() []string {
	return lists.Distinct(lists.Map(r.Wants, func(w Want) string { return artifacts.WithoutCredentials(w.Spec) }))
}

// DescribeSources returns the lines of PackageSet.Sources.
func (r *Request) DescribeSources() []string {
	lines := append(lists.Map(r.Sources, Source.String), lists.Map(r.Lists, (*File).String)...)
	for _, file := range r.Preferences {
		lines = append(lines, preferencesLine+file.String())
	}
	return lists.Distinct(lines)
}

// DescribeKeys returns a text that is the same for requests which trust the same keys. It is not to be stored.
func (r *Request) DescribeKeys() string {
	describe := func(f *File) string { return f.Local + f.URL + f.String() }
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

// ReadLists adds the sources that Lists name. That leaves the key as it is.
func (r *Request) ReadLists(read func(*File) ([]byte, error)) error {
	for _, list := range r.Lists {
		text, err := read(list)
		if err != nil {
			return err
		}
		r.addList(list, string(text))
	}
	return nil
}

// Downloads lists those that a resolver may have to read.
func (r *Request) Downloads() (all []*artifacts.Download) {
	files := slices.Concat(r.Keys, r.Preferences, r.Lists, r.listKeys, lists.Map(r.Wants, func(w Want) *File { return w.File }))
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
