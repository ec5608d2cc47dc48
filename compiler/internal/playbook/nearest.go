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

// alternatives says what to do in place of the common modules that rolec lacks.
var alternatives = map[string]string{
	"fetch":       "a compiled host sends nothing back: make the file before compiling, or read it on the node with slurp",
	"reboot":      `a run cannot outlive a reboot: end the play with "command: systemd-run --on-active=10 systemctl reboot"`,
	"synchronize": "use copy, which takes a folder",
	"git":         "run git with command and creates, or unpack a release with unarchive",
	"pip":         "run pip with command, and say what counts as a change with changed_when",
}

func nearestAction(name string) string {
	names := slices.Sorted(maps.Keys(directives))
	for _, m := range module.All() {
		names = append(append(names, m.Name), m.Aliases...)
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	if alternative, ok := alternatives[short]; ok {
		return alternative
	} else if slices.Contains(names, short) {
		return fmt.Sprintf("did you mean %q?", short)
	}
	return wording.Hint(short, names, "do the same with command, or with a module in docs/reference.md")
}
