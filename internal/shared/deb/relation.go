package deb

import (
	"fmt"
	"slices"
	"strings"

	"pault.ag/go/debian/dependency"
	"pault.ag/go/debian/version"
)

// Compare orders two versions as dpkg does. One that is not valid comes first.
func Compare(a, b string) int {
	first, _ := version.Parse(a)
	second, _ := version.Parse(b)
	return version.Compare(first, second)
}

func parseRelations(fields Paragraph, names ...string) (all []dependency.Relation, err error) {
	for _, name := range names {
		parsed, err := dependency.Parse(strings.Join(strings.Fields(fields[name]), " "))
		if err != nil {
			return nil, fmt.Errorf("its field %q is not valid: %w", name, err)
		}
		all = append(all, parsed.Relations...)
	}
	return all, nil
}

func accepts(bound *dependency.VersionRelation, text string) bool {
	if bound == nil {
		return true
	}
	parsed, err := version.Parse(text)
	return err == nil && bound.SatisfiedBy(parsed)
}

// provides reports whether the package answers to another name. A bound is met only if it says at which version.
func (p *Package) provides(name string, bound *dependency.VersionRelation) bool {
	for _, relation := range p.provided {
		for _, other := range relation.Possibilities {
			if other.Name == name && (bound == nil || other.Version != nil && accepts(bound, other.Version.Number)) {
				return true
			}
		}
	}
	return false
}

// Dependencies returns all that the package needs, as a control file writes that.
func (p *Package) Dependencies() string { return dependency.Dependency{Relations: p.depends}.String() }

// Gap is a dependency that nothing meets.
type Gap struct{ Package, Needs string }

func (g Gap) String() string { return g.Package + " needs " + g.Needs }

// Stock is the packages that a host could install, judged by their dependencies alone.
type Stock struct {
	all       []*Package
	installed []string
	// byName has each package under its own name, and under those that it provides.
	byName map[string][]*Package
	// unmet has, for each package that cannot be installed, the dependencies that are the reason.
	unmet map[*Package][]dependency.Relation
}

// NewStock judges some packages, for a host that has those with the installed names at whatever version is needed.
func NewStock(all []*Package, installed []string) *Stock {
	s := &Stock{all: all, installed: installed, byName: map[string][]*Package{}, unmet: map[*Package][]dependency.Relation{}}
	for _, p := range all {
		s.byName[p.Name] = append(s.byName[p.Name], p)
		for _, relation := range p.provided {
			for _, other := range relation.Possibilities {
				s.byName[other.Name] = append(s.byName[other.Name], p)
			}
		}
	}
	isMet := func(relation dependency.Relation) bool {
		return slices.ContainsFunc(s.meeting(relation), func(p *Package) bool { return s.unmet[p] == nil }) ||
			slices.ContainsFunc(relation.Possibilities, func(one dependency.Possibility) bool { return slices.Contains(installed, one.Name) })
	}
	// Packages may need each other, so all count as sound until they are shown not to be.
	for changed := true; changed; {
		changed = false
		for _, p := range all {
			if unmet := slices.DeleteFunc(slices.Clone(p.depends), isMet); len(unmet) > len(s.unmet[p]) {
				s.unmet[p], changed = unmet, true
			}
		}
	}
	return s
}

// With returns a stock that has more packages.
func (s *Stock) With(more ...*Package) *Stock {
	return NewStock(slices.Concat(s.all, more), s.installed)
}

func (s *Stock) meeting(relation dependency.Relation) (found []*Package) {
	for _, one := range relation.Possibilities {
		for _, p := range s.byName[one.Name] {
			if p.Name == one.Name && accepts(one.Version, p.Version) || p.provides(one.Name, one.Version) {
				found = append(found, p)
			}
		}
	}
	return found
}

// Gaps returns what is missing for a package, however deep. There are none if it can be installed.
func (s *Stock) Gaps(p *Package) (gaps []Gap) {
	for queue, next := []*Package{p}, 0; next < len(queue); next++ {
		for _, relation := range s.unmet[queue[next]] {
			if others := s.meeting(relation); len(others) == 0 {
				gaps = append(gaps, Gap{queue[next].Name, relation.String()})
			} else {
				queue = append(queue, slices.DeleteFunc(others, func(other *Package) bool { return slices.Contains(queue, other) })...)
			}
		}
	}
	return gaps
}
