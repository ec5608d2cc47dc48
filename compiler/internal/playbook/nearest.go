package playbook

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/wording"
)

// This file finds the remedies for names that name nothing.

// NearestFile suggests a neighbour of a file that does not exist, or gives fallback.
func NearestFile(missing project.Path, fallback string) string {
	return wording.Hint(missing.Base(), namesIn(missing.Dir()), fallback)
}

func namesIn(dirs ...project.Path) []string {
	var names []string
	for _, dir := range dirs {
		children, _ := dir.List() // A folder that cannot be listed has no names to suggest.
		for _, child := range children {
			names = append(names, child.Base())
		}
	}
	return names
}

func nearestAction(name string) string {
	names := slices.Sorted(maps.Keys(directives))
	for _, m := range module.All() {
		names = append(append(names, m.Name), m.Aliases...)
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	if alternative, ok := module.Alternatives[short]; ok {
		return alternative
	} else if slices.Contains(names, short) {
		return fmt.Sprintf("did you mean %q?", short)
	}
	return wording.Hint(short, names, "do the same with command, or with a module in docs/reference.md")
}
