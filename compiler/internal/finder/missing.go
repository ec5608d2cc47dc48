package finder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// lacks ends a message with why a collection, which may be builtin, is not at hand, and gives the remedy.
func (f *Finder) lacks(collection, format string, args ...any) *diag.Diagnostic {
	start := fmt.Sprintf(format, args...)
	if f.Root.IsConfined() {
		return diag.Errorf(diag.Pos{}, "%s, and %s has no pin for it", start, lockfile.Name).Because(diag.NotInstalled).
			WithHint("run %s where Ansible is installed, and commit %s: a review reads only that", repin, lockfile.Name)
	}
	_, why := f.Ansible()
	if collection == builtin {
		return diag.Errorf(diag.Pos{}, "%s, and %s", start, why.Message).Because(diag.NotInstalled).WithHint("%s", why.Hint)
	}
	problem := diag.Errorf(diag.Pos{}, "%s, and the collection %s is not installed", start, collection).Because(diag.NotInstalled)
	if why != nil {
		return problem.WithHint("%s; if that lacks the collection, run: ansible-galaxy collection install %s", why.Hint, collection)
	}
	return problem.WithHint("run: ansible-galaxy collection install %s", collection)
}

// notFound explains a name whose candidates all led nowhere.
func (s *Search) notFound(name string, misses []route) *diag.Diagnostic {
	const start = "rolec has no module %q"
	short := name[strings.LastIndexByte(name, '.')+1:]
	_, isNative := module.Find(name) // Then it is the original that is missing.
	suggestion := ""
	if !isNative {
		suggestion = s.suggest(short, misses)
	}
	for _, miss := range slices.Backward(misses) {
		if miss.absent == "" {
			continue
		}
		if !isNative && miss.name.collection == builtin && slices.Contains(coreActions, short) || module.Alternatives[short] != "" {
			return isActionPlugin(miss.name) // Installing it would not help.
		}
		problem := s.lacks(miss.absent, start, name)
		if suggestion != "" {
			problem.Hint = suggestion + " If not: " + problem.Hint
		}
		return problem
	}
	problem := diag.Errorf(diag.Pos{}, start+", and nor has Ansible", name)
	if len(misses) > 0 {
		if last := misses[len(misses)-1]; last.from != nil && last.from.name != builtin {
			problem = diag.Errorf(diag.Pos{}, start+", and nor has %s", name, last.from.release())
		}
	}
	return problem.WithHint("%s", cmp.Or(suggestion, "write its full name, with its collection; or put it in library/"))
}

// directives are the actions that the compiler carries out itself.
var directives = []string{"import_role", "import_tasks", "include", "include_role", "include_tasks", "meta"}

// suggest returns a question that names a module like the one that is missing, or nothing.
func (s *Search) suggest(short string, misses []route) string {
	// In another collection, a name that is only like one of rolec's is no slip.
	mayMean := func(collection string) bool {
		return slices.ContainsFunc(misses, func(miss route) bool {
			return slices.Contains([]string{builtin, legacy, collection}, miss.name.collection)
		})
	}
	names, moved := slices.Clone(directives), []string(nil)
	for _, m := range module.All() {
		if own := append([]string{m.Name}, m.Aliases...); mayMean(m.Collection) || slices.Contains(own, short) {
			names = append(names, own...)
		}
	}
	if slices.Contains(names, short) {
		return fmt.Sprintf("did you mean %q?", short)
	}
	for _, miss := range misses {
		if miss.from != nil {
			dir, _ := miss.from.folderOf("modules", miss.name.short)
			names = append(names, lists.Map(s.modulesIn(dir), stem)...)
			moved = append(moved, miss.from.redirectedNames()...)
		} else if miss.name.collection == legacy {
			for _, dir := range slices.Concat(s.folders(libraryFolder, s.Config.ModulePath)...) {
				names = append(names, lists.Map(s.modulesIn(dir), stem)...)
			}
		}
		for key := range s.Pinned.Modules {
			if pinned, _ := parseName(key); pinned.collection == miss.name.collection {
				names = append(names, pinned.short)
			}
		}
	}
	return wording.Hint(short, names, wording.Hint(short, moved, ""))
}
