package installed

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/lists"
)

// python is the interpreter of a script.
type python struct {
	// program has its links as they are, since a virtual environment's leads out of it.
	program project.Path
	// version is such as "3.12", or empty.
	version string
	// skipsUser says that a flag keeps it from the user's own packages.
	skipsUser bool
}

// Python returns the interpreter that can import the installation: the one that its
// script names, or that of the prefix which it lies in, or else the python3 on the PATH.
func (a *Ansible) Python() (project.Path, *diag.Diagnostic) {
	library := a.Package.Join("../..") // As lib/python3.12.
	candidates := []project.Path{a.program}
	if strings.HasPrefix(library.Base(), "python") {
		candidates = append(candidates, library.Join("../../bin/"+library.Base()), library.Join("../../bin/python3"))
	}
	onPath, _ := lookPath(a.Package, "python3", os.LookupEnv)
	for _, program := range append(candidates, onPath) {
		if program != (project.Path{}) && program.IsFile() {
			return program, nil
		}
	}
	return project.Path{}, diag.Errorf(diag.Pos{}, "there is no Python for the ansible-core in %s", a.Package.Dir()).
		WithHint("put python3 on the PATH, or name a virtual environment with --ansible or $%s", Variable)
}

var (
	// Where a path is too long or odd for a first line, installers write a shell script that is Python too.
	execLine      = regexp.MustCompile(`(?m)^'''exec' (.*?) "\$0" "\$@"`)
	versionInName = regexp.MustCompile(`^python(\d+\.\d+)`)
	venvVersion   = regexp.MustCompile(`(?m)^version(?:_info)? *= *(\d+\.\d+)`)
	venvIsOpen    = regexp.MustCompile(`(?mi)^include-system-site-packages *= *(true)`)
)

// interpreterOf reads the start of a script, and reports whether that names a Python.
func interpreterOf(script project.Path, text string, env Environment) (python, bool) {
	first, _, _ := strings.Cut(text, "\n")
	line, isScript := strings.CutPrefix(first, "#!")
	words := strings.Fields(line)
	if match := execLine.FindStringSubmatch(text); match != nil {
		words = []string{strings.Trim(match[1], `"'`)}
		if strings.Contains(match[1], "$(dirname") { // The environment can be moved.
			words[0] = script.Dir().Join(strings.Trim(path.Base(match[1]), `"'`)).Abs()
		}
	}
	if len(words) > 0 && path.Base(words[0]) == "env" {
		words = slices.DeleteFunc(words[1:], func(word string) bool { return word == "-S" || strings.Contains(word, "=") })
	}
	if !isScript || len(words) == 0 || !strings.HasPrefix(path.Base(words[0]), "python") {
		return python{}, false
	}
	found := python{program: script.Dir().Join(words[0]), skipsUser: strings.ContainsAny(strings.Join(words[1:], ""), "sI")}
	if !strings.Contains(words[0], "/") {
		if onPath, exists := lookPath(script, words[0], env); exists {
			found.program = onPath
		}
	}
	found.version = firstMatch(found.program.Join("../../pyvenv.cfg"), venvVersion)
	if match := versionInName.FindStringSubmatch(found.program.Resolved().Base()); match != nil {
		found.version = cmp.Or(found.version, match[1])
	}
	return found, true
}

// sites lists the folders of its installed packages, in the order in which it searches them.
func (p python) sites(env Environment) (all []project.Path) {
	prefix := p.program.Join("../..")
	if venv := prefix.Join("pyvenv.cfg"); venv.IsFile() {
		if all = sitesIn(prefix, p.version); firstMatch(venv, venvIsOpen) == "" {
			return all
		}
	}
	if home := env.get("HOME"); home != "" && !p.skipsUser && env.get("PYTHONNOUSERSITE") == "" {
		all = append(all, sitesIn(prefix.Join(cmp.Or(env.get("PYTHONUSERBASE"), home+"/.local")), p.version)...)
	}
	base := p.program.Resolved().Join("../..")
	return slices.Concat(all, sitesIn(base.Join("local"), p.version), sitesIn(base, p.version))
}

// sitesIn lists those below a prefix, for a version of Python, which may be "*".
func sitesIn(prefix project.Path, version string) (all []project.Path) {
	for _, pattern := range []string{"lib*/python" + version + "/site-packages", "lib/python" + version + "/dist-packages", "lib/python3/dist-packages", "lib/python/site-packages"} {
		for _, site := range prefix.Glob(pattern) {
			all = lists.AppendNew(all, site.Resolved())
		}
	}
	return all
}
