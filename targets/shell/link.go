package shell

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/internal/base/memo"
)

// order is all that a linked runtime depends on. Its lists are sorted, and
// joined by spaces so that it can be the key of a cache.
type order struct {
	roots, features string
	boot            bool
}

type linked struct {
	source string
	err    error
}

var runtimes = memo.New(linkOrder, func(o order, l linked) int { return len(o.roots) + len(o.features) + len(l.source) })

// link returns the source of the roots and of all that they use.
func link(roots, enabled map[string]bool, boot bool) (string, error) {
	result := runtimes.Get(order{members(roots), members(enabled), boot})
	return result.source, result.err
}

func members(set map[string]bool) string {
	names := slices.AppendSeq(make([]string, 0, len(set)), maps.Keys(set))
	names = slices.DeleteFunc(names, func(name string) bool { return !set[name] })
	slices.Sort(names)
	return strings.Join(names, " ")
}

var definitionsByName = sync.OnceValue(func() map[string]*definition {
	byName := map[string]*definition{}
	for _, d := range library() {
		if byName[d.name] != nil {
			panic("the shell runtime defines " + d.name + " twice")
		}
		byName[d.name] = d
	}
	return byName
})

func linkOrder(o order) linked {
	roots := strings.Fields(o.roots)
	for _, name := range roots {
		if definitionsByName()[name] == nil {
			return linked{err: fmt.Errorf("the shell runtime lacks %s", name)}
		}
	}
	included := withAllUsed(roots, strings.Fields(o.features))

	// Variables come first: one may be made from another, but never by a function.
	var variables, functions strings.Builder
	for _, d := range library() {
		out := &functions
		if d.name[0] == '$' {
			out = &variables
		}
		if v := included[d.name]; v != nil && o.boot {
			out.WriteString(v.compact())
		} else if v != nil {
			out.WriteString("\n")
			out.WriteString(v.readable)
		}
	}
	return linked{source: variables.String() + functions.String()}
}

// withAllUsed returns the roots and all that they use, by name.
func withAllUsed(roots, enabled []string) map[string]*variant {
	// What is included is a feature too, and may turn on lines that use more.
	features := map[string]bool{}
	for _, name := range slices.Concat(enabled, roots) {
		features[name] = true
	}
	var included map[string]*variant
	var include func(name string)
	include = func(name string) {
		if d := definitionsByName()[name]; d != nil && included[name] == nil {
			features[name] = true
			included[name] = d.resolve(features)
			for _, mention := range included[name].mentions {
				include(mention)
			}
		}
	}
	for known := -1; known != len(features); {
		known, included = len(features), map[string]*variant{}
		for _, name := range roots {
			include(name)
		}
	}
	return included
}
