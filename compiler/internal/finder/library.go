package finder

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/lists"
)

// These lie beside a playbook, or in a role that is in no collection.
const (
	libraryFolder = "library"
	utilsFolder   = "module_utils"
	actionsFolder = "action_plugins"
)

// HasPlugins reports whether the folder of a playbook or a role adds to a Search.
func HasPlugins(dir project.Path) bool {
	return dir.Join(libraryFolder).IsDir() || dir.Join(utilsFolder).IsDir() || dir.Join(actionsFolder).IsDir() || HasTemplatePlugins(dir)
}

// folders lists those of a kind, grouped as homes are. Ansible also looks two levels below one that a setting names.
func (s *Search) folders(kind string, configured []project.Path) [][]project.Path {
	groups := lists.Map(s.homes, func(homes []project.Path) []project.Path {
		return lists.Map(homes, func(home project.Path) project.Path { return home.Join(kind) })
	})
	for _, dir := range configured {
		groups = append(groups, slices.DeleteFunc(append(dir.Glob("*"), dir.Glob("*/*")...), func(below project.Path) bool { return !below.IsDir() }), []project.Path{dir})
	}
	return groups
}

// firstIn returns the file that look finds in the first group that has one. It is zero if there is none.
func firstIn(groups [][]project.Path, look func(dir project.Path) []project.Path) (project.Path, *diag.Diagnostic) {
	for _, group := range groups {
		files := slices.Concat(lists.Map(group, look)...)
		if len(files) == 0 {
			continue
		}
		if other := slices.IndexFunc(files, func(file project.Path) bool { return !isSame(file, files[0]) }); other > 0 {
			return project.Path{}, diag.Errorf(diag.Pos{}, "%s and %s differ, and Ansible takes whichever it meets first, for every task", files[0], files[other]).
				WithHint("rename or remove one of them")
		}
		return files[0], nil
	}
	return project.Path{}, nil
}

func isSame(a, b project.Path) bool {
	first, firstErr := a.Read()
	second, secondErr := b.Read()
	return a == b || firstErr == nil && secondErr == nil && first.Text == second.Text
}

// inLibrary looks for a module that is in no collection.
func (s *Search) inLibrary(name fullName) route {
	end := route{place: place{name: name}}
	if s.hasOwnAction(name.short) {
		end.problem = isActionPlugin(name)
		return end
	} else if IsReplaceable(name.short) {
		end.file, end.problem = s.libraryFile(name, name.short)
	}
	if _, isNative := module.Find(name.short); !isNative && !end.isFile() && end.problem == nil {
		end.file, end.problem = s.libraryFile(name, "_"+name.short) // An old way to mark one as deprecated.
	}
	return end
}

func (s *Search) libraryFile(name fullName, base string) (project.Path, *diag.Diagnostic) {
	var problem *diag.Diagnostic
	file, ambiguity := firstIn(s.folders(libraryFolder, s.Config.ModulePath), func(dir project.Path) []project.Path {
		files := s.filesNamed(dir, base)
		if len(files) > 0 && problem == nil {
			_, problem = s.choose(name, files)
		}
		return slices.DeleteFunc(files, isPowerShell)
	})
	if problem != nil {
		return project.Path{}, problem
	}
	return file, ambiguity
}

// IsReplaceable reports whether a task runs the module of that name in a library/. It does not
// if rolec stands in for an action plugin there, which in Ansible would call that module.
func IsReplaceable(name string) bool {
	_, isNative := module.Find(name)
	return !isNative || !slices.Contains(coreActions, name)
}

// IsCalledByActions reports whether Ansible runs the module of that name in a library/ for other tasks too, as for copy or package.
func IsCalledByActions(name string) bool {
	return slices.Contains([]string{"apt", "dnf5", "file", "find", "ping", "setup", "slurp", "stat", "systemd", "sysvinit"}, name)
}

func (s *Search) hasOwnAction(short string) bool {
	return slices.ContainsFunc(slices.Concat(s.folders(actionsFolder, s.Config.ActionPath)...), func(dir project.Path) bool {
		return dir.Join(short + ".py").IsFile()
	})
}

// modulesIn lists the files of a folder that may be modules.
func (f *Finder) modulesIn(dir project.Path) []project.Path {
	files, _ := dir.List() // Most have no such folder.
	return slices.DeleteFunc(files, func(file project.Path) bool {
		return stem(file) == "__init__" || slices.ContainsFunc(f.Config.NotModules, func(ending string) bool { return strings.HasSuffix(file.Base(), ending) })
	})
}

func stem(file project.Path) string { return strings.TrimSuffix(file.Base(), path.Ext(file.Base())) }

// filesNamed lists, sorted, the modules in a folder that have the name, with any extension or none.
func (f *Finder) filesNamed(dir project.Path, name string) []project.Path {
	return slices.DeleteFunc(f.modulesIn(dir), func(file project.Path) bool { return stem(file) != name && file.Base() != name || !isAtHand(file) })
}

func isPowerShell(file project.Path) bool { return path.Ext(file.Base()) == ".ps1" }

// choose picks among the files of one name. Beside one in PowerShell, a file of Python mostly holds only the manual.
func (f *Finder) choose(name fullName, files []project.Path) (project.Path, *diag.Diagnostic) {
	others := slices.DeleteFunc(slices.Clone(files), isPowerShell)
	if len(others) == len(files) {
		return files[0], nil
	} else if len(others) > 0 {
		if text, err := f.read(others[0]); err == nil && text.isImported() {
			return others[0], nil
		}
	}
	return project.Path{}, needsWindows(name)
}

func needsWindows(name fullName) *diag.Diagnostic {
	return diag.Errorf(diag.Pos{}, "%s is written in PowerShell, and rolec compiles only for Linux", name).WithHint("keep the tasks for Windows from these hosts, with when or --limit")
}
