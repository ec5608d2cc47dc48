package rpm

import (
	"slices"
	"strings"
	"testing"
)

func dependency(text string) Dependency {
	if strings.HasPrefix(text, "(") {
		return Dependency{Name: text}
	}
	return Dependency{Name: "(" + text + ")"}.condition().operands[0].Dependency
}

func TestRequirements(t *testing.T) {
	var all []*Package
	for _, provides := range [][]string{{"lib = 1.2-3", "libx.so.1()(64bit)"}, {"lib = 3-1", "mta"}, {"new = 2:1-1"}, {"snap = 1.0^git5-1"}, {"pre = 1.0~rc1-1"}} {
		p := &Package{relations: map[string][]Dependency{}}
		for _, text := range provides {
			p.relations["provides"] = append(p.relations["provides"], dependency(text))
		}
		all = append(all, p)
	}
	stock := NewStock(all, []string{"libc.so.6"})
	met := []string{
		"lib = 1.2", "lib = 1.2-3", "lib >= 1.10", "lib <= 1.2", "mta >= 9", "new > 9", "snap > 1.0", "snap < 1.0.1", "pre < 1.0", "libc.so.6(GLIBC_2.34)(64bit)",
		"(none or libx.so.1()(64bit))", "(lib >= 1 with lib < 2)", "(none if lib)", "(none if other else mta)", "((none or mta) and lib = 3)",
	}
	unmet := []string{
		"none", "lib = 1.2-4", "lib > 3", "lib < 1.2", "new = 1", "pre >= 1.0", "libx.so.1",
		"(none or other)", "(lib > 1.2 with lib < 3)", "(none if lib else other)", "(mta and (none or lib > 3))",
	}
	for _, text := range slices.Concat(met, unmet) {
		if got := dependency(text).condition().holds(stock.has); got != slices.Contains(met, text) {
			t.Errorf("%s is met: %t", text, got)
		}
	}
}
