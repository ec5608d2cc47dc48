package module

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
)

func init() {
	register(&Module{
		Name:    "setup",
		Aliases: []string{"gather_facts"},
		Options: options("gather_subset filter gather_timeout parallel"),
		Refused: map[string]string{"fact_path": "read the file with slurp or a command"},
		Lower:   lowerSetup,
	})
}

func lowerSetup(c *Call) {
	all := c.Machine().Gather(c.Later(), c.Pos)
	subsets, patterns := c.Strings("gather_subset"), c.Strings("filter")
	c.gather(all, func(fact string) bool {
		return includesSubset(subsets, facts.SubsetOf(fact)) && passesFilter(patterns, fact)
	})
}

// gather gives the host those of the facts that are wanted.
func (c *Call) gather(all *value.View, wanted func(fact string) bool) {
	gathered := &value.View{Keys: all.Keys, Get: func(name string) value.Value {
		if !wanted(name) {
			return value.Missing("the fact %q was not gathered", name)
		}
		return all.Get(name)
	}}
	// Only an interface can be read by a computed name, so take one for all.
	if wanted("eth0") {
		gathered.Lookup = all.Lookup
	}
	c.Return("ansible_facts", facts.AsVariables(gathered))
	c.Assign(Assignment{Gathered: gathered, Prefix: facts.Prefix})
}

// includesSubset reads gather_subset, in which a fact's name stands for its subset.
func includesSubset(choices []string, subset facts.Subset) bool {
	var named, limited bool
	for _, choice := range choices {
		name, excluded := strings.CutPrefix(strings.TrimSpace(choice), "!")
		if excluded && name == string(subset) && subset != facts.Minimal {
			return false
		}
		named = named || !excluded && (name == "all" || name == string(subset) || facts.IsListed(name) && facts.SubsetOf(name) == subset)
		limited = limited || !excluded || name == "all"
	}
	return named || !limited || subset == facts.Minimal
}

func passesFilter(patterns []string, name string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.ReplaceAll(strings.TrimSpace(pattern), "[!", "[^")
		whole, _ := path.Match(pattern, facts.Prefix+name)
		bare, _ := path.Match(pattern, name)
		return pattern == "" || whole || bare
	})
}

// addFact gives the host a fact that has no prefix as a variable.
func (c *Call) addFact(name string, fact value.Value) {
	gathered := &value.View{
		Keys: func() ([]string, error) { return []string{name}, nil },
		Get: func(key string) value.Value {
			if key != name {
				return value.Missing("there is no fact %q", key)
			}
			return fact
		},
	}
	c.Return("ansible_facts", gathered)
	c.Assign(Assignment{Gathered: gathered})
}
