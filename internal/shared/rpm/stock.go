package rpm

import (
	"slices"
	"strings"
)

// Gap is a requirement that nothing meets.
type Gap struct{ Package, Needs string }

func (g Gap) String() string { return g.Package + " needs " + g.Needs }

// Stock is the packages that a host could install, judged by their requirements alone.
type Stock struct {
	all       []*Package
	installed []string
	// byName has each package under all that it provides, and under its files.
	byName map[string][]*Package
	// unmet has, for each package that cannot be installed, the requirements that are the reason.
	unmet map[*Package][]Dependency
}

// NewStock judges some packages, for a host that has the installed names at whatever version is needed.
// Such a name also stands for those that go on with a bracket, as libc.so.6 does for libc.so.6(GLIBC_2.34)(64bit).
func NewStock(all []*Package, installed []string) *Stock {
	s := &Stock{all: all, installed: installed, byName: map[string][]*Package{}, unmet: map[*Package][]Dependency{}}
	for _, p := range all {
		for _, provided := range p.relations["provides"] {
			s.byName[provided.Name] = append(s.byName[provided.Name], p)
		}
		for _, file := range p.files {
			s.byName[file] = append(s.byName[file], p)
		}
	}
	isMet := func(d Dependency) bool { return d.condition().holds(s.has) }
	// Packages may need each other, so all count as sound until they are shown not to be.
	for changed := true; changed; {
		changed = false
		for _, p := range all {
			if unmet := slices.DeleteFunc(slices.Clone(p.relations["requires"]), isMet); len(unmet) > len(s.unmet[p]) {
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

func (s *Stock) has(all ...Dependency) bool {
	stem, _, _ := strings.Cut(all[0].Name, "(")
	return slices.Contains(s.installed, all[0].Name) || slices.Contains(s.installed, stem) ||
		slices.ContainsFunc(s.meeting(all...), func(p *Package) bool { return s.unmet[p] == nil })
}

func (s *Stock) meeting(all ...Dependency) []*Package {
	return slices.DeleteFunc(slices.Clone(s.byName[all[0].Name]), func(p *Package) bool {
		return slices.ContainsFunc(all, func(d Dependency) bool { return !p.meets(d) })
	})
}

// Gaps returns what is missing for a package, however deep. There are none if it can be installed.
func (s *Stock) Gaps(p *Package) (gaps []Gap) {
	for queue, next := []*Package{p}, 0; next < len(queue); next++ {
		for _, d := range s.unmet[queue[next]] {
			if !d.condition().holds(func(all ...Dependency) bool { return s.has(all...) || len(s.meeting(all...)) > 0 }) {
				gaps = append(gaps, Gap{queue[next].Name, d.String()})
				continue
			}
			for _, leaf := range d.condition().leaves() {
				queue = append(queue, slices.DeleteFunc(s.meeting(leaf), func(other *Package) bool { return slices.Contains(queue, other) })...)
			}
		}
	}
	return gaps
}
