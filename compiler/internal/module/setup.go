package module

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
)

func init() {
	register(&Module{
		Name:    "setup",
		Aliases: []string{"gather_facts"},
		Options: options("gather_subset filter gather_timeout parallel"),
		Refused: map[string]string{"fact_path": "read the file with slurp or a command"},
		Traits:  Traits{Sets: SetsFacts, GathersFacts: true},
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
