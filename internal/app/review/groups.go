package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/wording"
)

// groups maps a group to its hosts on either side.
type groups map[string][]string

func groupsOf(hosts []*Host) groups {
	all, seen := groups{}, map[[2]string]bool{}
	for side := range 2 {
		for h, m := range membersOn(side, hosts) {
			for _, group := range m.Host.Groups {
				if key := [2]string{group, h.name}; !seen[key] && group != "ungrouped" {
					seen[key], all[group] = true, append(all[group], h.name)
				}
			}
		}
	}
	return all
}

// NameNoGroups is for a report on only some hosts, which may seem to be a whole group when they are not.
func (r *Report) NameNoGroups() { r.groups = nil }

const hostsShown = 6

// name returns hosts as a reader knows them: by the groups that they make up
// whole, and the rest one by one.
func (g groups) name(hosts []string) string {
	rest := map[string]bool{}
	for _, host := range hosts {
		rest[host] = true
	}
	var parts []string
	largestFirst := func(a, b string) int { return cmp.Or(len(g[b])-len(g[a]), strings.Compare(a, b)) }
	for _, group := range slices.SortedFunc(maps.Keys(g), largestFirst) {
		if slices.ContainsFunc(g[group], func(host string) bool { return !rest[host] }) {
			continue
		}
		for _, host := range g[group] {
			delete(rest, host)
		}
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(other string) bool { return !slices.Equal(g[other], g[group]) })
		members := strings.Join(g[group], ", ")
		if len(g[group]) > hostsShown {
			members = fmt.Sprintf("%d hosts", len(g[group]))
		}
		parts = append(parts, strings.Join(names, "/")+" ("+members+")")
	}
	single := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !rest[host] })
	return strings.Join(append(parts, wording.Shortened(single, hostsShown)...), ", ")
}
