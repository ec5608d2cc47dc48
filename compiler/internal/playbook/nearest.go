package playbook

import (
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
