package finder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/internal/base/memo"
)

// Search is a Finder at a point of a run, when Ansible has loaded some playbooks and roles.
type Search struct {
	*Finder
	// homes are their folders. An earlier group wins, and within one the order is not known.
	homes [][]project.Path

	wider  memo.Values[project.Path, *Search]
	found  memo.Values[question, Found]
	packed memo.Map[place, *packed, *diag.Diagnostic]

	withPlugins memo.Values[templar.PluginKind, [][]project.Path]
	plugins     memo.Values[pluginQuestion, pluginAnswer]
}

type question struct {
	name, collections string
	skipsNative       bool
}

// Search starts with the first playbook's folder, and those of the playbooks and roles that are loaded before any task runs.
func (f *Finder) Search(first project.Path, others []project.Path) *Search {
	return &Search{Finder: f, homes: [][]project.Path{{first}, others}}
}

// With returns the search after a role is loaded.
func (s *Search) With(role project.Path) *Search {
	if !HasPlugins(role) || slices.ContainsFunc(s.homes, func(group []project.Path) bool { return slices.Contains(group, role) }) {
		return s
	}
	return s.wider.Get(role, func() *Search {
		return &Search{Finder: s.Finder, homes: append(slices.Clip(s.homes), []project.Path{role})}
	})
}

// WithAll returns the search after some roles are loaded, in an order that is not known.
func (s *Search) WithAll(roles []project.Path) *Search {
	known := slices.Concat(s.homes...)
	roles = slices.DeleteFunc(slices.Clone(roles), func(role project.Path) bool { return slices.Contains(known, role) })
	return &Search{Finder: s.Finder, homes: append(slices.Clip(s.homes), roles)}
}

// Find returns the module of that name, which is looked for in the collections first. It is
// rolec's own if there is one, unless Ansible would take another than the one that rolec stands in for.
func (s *Search) Find(name string, collections []string) Found {
	return s.ask(name, collections, false)
}

// Original returns Ansible's own module of a full name, as if rolec had none. The caller
// stands in for any action plugin that ansible-core has for it.
func (s *Search) Original(name string) Found {
	return s.ask(name, nil, true)
}

func (s *Search) ask(name string, collections []string, skipsNative bool) Found {
	return s.found.Get(question{name, strings.Join(collections, " "), skipsNative}, func() Found {
		return s.find(name, candidates(name, collections), skipsNative)
	})
}

// fullName is a module's name in one collection. The short one has dots if the module is in a subfolder.
type fullName struct{ collection, short string }

func (n fullName) String() string { return n.collection + "." + n.short }

var qualified = regexp.MustCompile(`^(\w+\.\w+)\.([^/]+)$`)

func parseName(name string) (fullName, bool) {
	if parts := qualified.FindStringSubmatch(name); parts != nil {
		return fullName{parts[1], parts[2]}, true
	}
	return fullName{}, false
}

// candidates lists what a name may stand for, in order.
func candidates(name string, collections []string) (all []fullName) {
	if full, isFull := parseName(name); isFull {
		name, collections = full.short, []string{full.collection}
	} else if name == "" || strings.Contains(name, "/") {
		return nil
	} else if !slices.Contains(collections, builtin) && !slices.Contains(collections, legacy) {
		collections = append(slices.Clip(collections), legacy)
	}
	for _, collection := range collections {
		if all = append(all, fullName{collection, name}); collection == legacy {
			all = append(all, fullName{builtin, name})
		}
	}
	return all
}

func (s *Search) find(name string, candidates []fullName, skipsNative bool) Found {
	var misses []route
	for _, candidate := range candidates {
		end := s.follow(candidate, skipsNative)
		if end.native != nil {
			return Found{Name: NameOf(end.native), Module: end.native, Warnings: end.warnings}
		}
		found, settled := s.settle(candidate, end)
		if !settled {
			if misses = append(misses, end); end.name != candidate {
				break
			}
			continue
		}
		// Ansible looks for an action plugin apart, so a later one comes before this module.
		for _, other := range candidates {
			if found.Module != nil && !skipsNative && s.hasActionPlugin(other) {
				return Found{Name: found.Name, Problem: isActionPlugin(other)}
			}
		}
		return found
	}
	return Found{Problem: s.notFound(name, misses)}
}

// settle makes a module of where a candidate has led, and reports whether the search ends with that.
func (s *Search) settle(candidate fullName, end route) (Found, bool) {
	found := Found{Name: end.name.String(), Problem: end.problem}
	var code *packed
	switch {
	case end.problem != nil:
		return found, true
	case end.isFile():
		if code, found.Problem = s.pack(end.place); code != nil {
			code, found.Problem = s.holdToPin(candidate, code)
		}
	default:
		pin, isPinned := s.pinOfMissing(candidate)
		if !isPinned {
			return found, false
		}
		found.Name = pin.Name
		code, found.Problem = s.fromPin(pin, end)
	}
	if found.Problem == nil {
		whole := code.join()
		if s.OmitsFiles {
			whole.Files = nil
		}
		found.Module = s.foreign.Get(identity{whole.Name, whole.Digest, whole.Files != nil}, func() *module.Module { return module.Foreign(whole) })
	}
	return found, true
}
