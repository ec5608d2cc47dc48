package review

import (
	"fmt"
	"slices"
)

// compareTransition says why a host with the old side would refuse the new. runtime/transition.sh has the host's own rules.
func (c *comparison) compareTransition() {
	refuse := func(what, why string) {
		if !slices.ContainsFunc(c.refused, func(other *Caveat) bool { return other.What == what }) {
			c.refused = append(c.refused, &Caveat{What: what, Why: why})
		}
	}
	for _, old := range c.old.Releases {
		for _, new := range c.new.Releases {
			if why := whyNotFrom(old.Version, new.Version); why != "" && old.Name == new.Name {
				refuse(fmt.Sprintf("%s from %s to %s", new.Name, old.Version, new.Version), why)
			}
		}
	}
	for _, old := range c.old.Trust {
		for _, new := range c.new.Trust {
			if old.Name == new.Name && !old.Agrees(new) {
				refuse("the keys of "+new.Name, "hosts on the two sides would not trust each other: roll out each step of a rotation in turn")
			} else if old.Name == new.Name && !slices.Equal(old.Trusted, new.Trusted) {
				c.rotations = append(c.rotations, stepBetween(old, new))
			}
		}
	}
}

func whyNotFrom(old, new string) string {
	from, to := minorRelease(old), minorRelease(new)
	next := []int{from[0], from[1] + 1}
	switch {
	case slices.Compare(to, from) < 0:
		return "it goes back to an older minor release"
	case slices.Compare(to, next) > 0 && !slices.Equal(to, []int{from[0] + 1, 0}):
		return fmt.Sprintf("it skips a minor release: go to %d.%d first", next[0], next[1])
	}
	return ""
}

func minorRelease(version string) []int {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // The compiler has checked it.
	return []int{major, minor}
}
