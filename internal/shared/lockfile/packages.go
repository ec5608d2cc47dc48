package lockfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/base/lists"
)

// Package is the pin of one package.
type Package struct {
	Name, Version, Arch, Digest string
	// Origin is the URL of its repository, less any credentials, and Path is its file there, as a URL spells it.
	Origin, Path string
}

func (p Package) String() string { return p.Name + " " + p.Version + " (" + p.Arch + ")" }

// PackageSet is all the packages that serve the hosts with the same wants and sources.
type PackageSet struct {
	// For lists the playbooks, each with its inventories, that use the set. It goes when the last of them needs another.
	For []string
	// Wants is what the tasks ask for, and Lacks those of them that no repository had.
	Wants, Lacks []string
	// Sources describes the repositories, and whatever else has decided among them.
	Sources  []string
	Packages []Package
}

// Shelf has the sets for one platform and architecture, each under a digest of all that it was resolved from.
type Shelf map[string]PackageSet

// PinPackages sets the pins of a set.
func (p *Pins) PinPackages(shelf, key string, set PackageSet) {
	if p.Packages == nil {
		p.Packages = map[string]Shelf{}
	}
	if p.Packages[shelf] == nil {
		p.Packages[shelf] = Shelf{}
	}
	p.Packages[shelf][key] = set
}

// writtenShelf has a line for each package, however many sets share it.
type writtenShelf struct {
	Sets map[string]writtenSet `yaml:"sets"`
	// From has, for each origin, the lines "NAME VERSION ARCH PATH DIGEST".
	From map[string][]string `yaml:"from"`
}

type writtenSet struct {
	For     Names    `yaml:"for,omitempty"`
	Wants   Names    `yaml:"wants"`
	Lacks   Names    `yaml:"lacks,omitempty"`
	Sources []string `yaml:"sources"`
	// Packages has names. One that the shelf has twice is followed by @ and the start of its digest.
	Packages Names `yaml:"packages"`
}

func (p Package) line() string {
	return strings.Join([]string{p.Name, p.Version, p.Arch, p.Path, p.Digest}, " ")
}

func (p Package) longName() string {
	return p.Name + "@" + strings.TrimPrefix(p.Digest, "sha256:")[:12]
}

// MarshalYAML implements yaml.Marshaler.
func (s Shelf) MarshalYAML() (any, error) {
	written := writtenShelf{Sets: map[string]writtenSet{}, From: map[string][]string{}}
	all := s.all()
	for _, p := range all {
		written.From[p.Origin] = append(written.From[p.Origin], p.line())
	}
	names := shortNames(all)
	for key, set := range s {
		written.Sets[key] = writtenSet{set.For, set.Wants, set.Lacks, set.Sources, lists.Distinct(lists.Map(set.Packages, func(p Package) string { return names[p] }))}
	}
	return written, nil
}

func (s Shelf) all() []Package {
	all := map[Package]bool{}
	for _, set := range s {
		for _, p := range set.Packages {
			all[p] = true
		}
	}
	return slices.SortedFunc(maps.Keys(all), ComparePackages)
}

// ComparePackages orders packages by name, and then by all else.
func ComparePackages(a, b Package) int {
	return cmp.Or(cmp.Compare(a.line(), b.line()), cmp.Compare(a.Origin, b.Origin))
}

// spellings are the ways in which a set can name a package, shortest first. One file may have come from several origins.
func (p Package) spellings() []string {
	return []string{p.Name, p.longName(), p.longName() + "@" + p.Origin + "/" + p.Path}
}

func bySpelling(all []Package) map[string][]Package {
	found := map[string][]Package{}
	for _, p := range all {
		for _, spelling := range p.spellings() {
			found[spelling] = append(found[spelling], p)
		}
	}
	return found
}

func shortNames(all []Package) map[Package]string {
	names, found := map[Package]string{}, bySpelling(all)
	for _, p := range all {
		for _, spelling := range p.spellings() {
			if names[p] = spelling; len(found[spelling]) == 1 {
				break
			}
		}
	}
	return names
}

var setKey = regexp.MustCompile(`^[0-9a-z]+$`)

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Shelf) UnmarshalYAML(node *yaml.Node) error {
	var written writtenShelf
	if err := node.Decode(&written); err != nil {
		return err
	}
	var all []Package
	for _, origin := range slices.Sorted(maps.Keys(written.From)) {
		for _, line := range written.From[origin] {
			words := strings.Fields(line)
			if len(words) != 5 || !IsDigest(words[4]) {
				return fmt.Errorf("the pin %q is not valid", line)
			}
			all = append(all, Package{Name: words[0], Version: words[1], Arch: words[2], Path: words[3], Digest: words[4], Origin: origin})
		}
	}
	found := bySpelling(all)
	*s = Shelf{}
	for _, key := range slices.Sorted(maps.Keys(written.Sets)) {
		if !setKey.MatchString(key) {
			return fmt.Errorf("%q does not name a set of packages", key)
		}
		w := written.Sets[key]
		set := PackageSet{For: w.For, Wants: w.Wants, Lacks: w.Lacks, Sources: w.Sources}
		for _, name := range w.Packages {
			if len(found[name]) != 1 {
				return fmt.Errorf("the package %s has %d pins", name, len(found[name]))
			}
			set.Packages = append(set.Packages, found[name][0])
		}
		slices.SortFunc(set.Packages, ComparePackages)
		(*s)[key] = set
	}
	return nil
}
