package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// Request is what a setup task asks for. Its zero value is all facts.
type Request struct {
	// Subsets is gather_subset, in which a fact's name stands for its subset.
	Subsets []string
	// Filter, if set, matches the variables of the wanted facts.
	Filter *regexp.Regexp
	// LocalFolder is fact_path.
	LocalFolder ir.Expr
}

var wildcard = regexp.MustCompile(`\[!?[^]\[\\]+\]|(?s).`)

// FilterFor returns the Filter for some shell patterns. It means the same to Python.
func FilterFor(patterns []string) (*regexp.Regexp, error) {
	var choices []string
	for _, pattern := range patterns {
		choices = append(choices, wildcard.ReplaceAllStringFunc(strings.TrimSpace(pattern), func(part string) string {
			switch {
			case part == "*":
				return ".*"
			case part == "?":
				return "."
			case len(part) > 1 && part[0] == '[':
				return strings.Replace(part, "[!", "[^", 1)
			}
			return regexp.QuoteMeta(part)
		}))
	}
	if choices == nil || slices.Contains(choices, "") {
		return nil, nil
	}
	return regexp.Compile("^(?:" + Prefix + ")?(?:" + strings.Join(choices, "|") + ")$")
}

func (r Request) wants(fact string) bool {
	return r.includes(SubsetOf(fact)) && (r.Filter == nil || r.Filter.MatchString(Prefix+fact))
}

func (r Request) includes(subset Subset) bool {
	var named, limited bool
	for _, choice := range r.Subsets {
		name, excluded := strings.CutPrefix(strings.TrimSpace(choice), "!")
		if excluded && name == string(subset) && subset != Minimal {
			return false
		}
		named = named || !excluded && (name == "all" || name == string(subset) || IsListed(name) && SubsetOf(name) == subset)
		limited = limited || !excluded || name == "all"
	}
	return named || !limited || subset == Minimal
}
