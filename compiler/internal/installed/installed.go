// Package installed finds ansible-core on this machine. It runs nothing: it reads the
// ansible-playbook on the PATH, and works out where that script's Python would look.
package installed

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Variable names the folder of an installation, unless a flag does.
const Variable = "ROLEC_ANSIBLE"

// None, in place of a folder, asks for no installation to be used.
const None = "none"

const (
	command = "ansible-playbook"
	// nameIt is the remedy for an installation that cannot be told from the PATH.
	nameIt = "name its folder with --ansible or $" + Variable
)

// Ansible is an installation of ansible-core.
type Ansible struct {
	// Package is the folder that Python imports as "ansible".
	Package project.Path
	Version string
	// Sites are the folders that its Python imports from, in order. Any may hold collections.
	Sites []project.Path
	// program is the Python that its ansible-playbook names. It is zero if the installation was not found by that.
	program project.Path
}

// Environment is as os.LookupEnv.
type Environment func(name string) (string, bool)

func (e Environment) get(name string) string {
	text, _ := e(name)
	return text
}

// In returns the installation in a folder: a virtual environment or other prefix, its
// site-packages, the package itself, or a checkout.
func In(dir project.Path) (*Ansible, *diag.Diagnostic) {
	for _, site := range []project.Path{dir, dir.Join("lib")} {
		if isCore(site.Join("ansible")) {
			return among([]project.Path{site}), nil
		}
	}
	if isCore(dir) {
		return &Ansible{Package: dir, Version: versionOf(dir), Sites: []project.Path{dir.Dir()}}, nil
	}
	if script := dir.Join("bin/" + command); script.IsFile() {
		return behind(script, func(string) (string, bool) { return "", false }, 0)
	}
	if found, problem := onlyOneIn(dir); found != nil || problem != nil {
		return found, problem
	}
	return nil, diag.Errorf(diag.Pos{}, "there is no ansible-core in %s", dir).
		WithHint("give --ansible or $%s a virtual environment, or the folder that holds ansible/release.py", Variable)
}

// OnPath returns the installation behind the ansible-playbook that a shell in root would run.
func OnPath(root project.Path, env Environment) (*Ansible, *diag.Diagnostic) {
	script, found := lookPath(root, command, env)
	if !found {
		return nil, diag.Errorf(diag.Pos{}, "%s is not on the PATH", command).WithHint("install Ansible, as with: pipx install --include-deps ansible; or %s", nameIt)
	}
	return behind(script, env, 0)
}

func lookPath(root project.Path, name string, env Environment) (project.Path, bool) {
	for _, dir := range folders(root, env.get("PATH")) {
		if file := dir.Join(name); file.IsFile() && file.Mode()&0o111 != 0 {
			return file, true
		}
	}
	return project.Path{}, false
}

// folders reads a list such as PATH. It leaves out relative entries, which mean something else in each folder.
func folders(root project.Path, list string) (all []project.Path) {
	for dir := range strings.SplitSeq(list, ":") {
		if strings.HasPrefix(dir, "/") {
			all = append(all, root.Join(dir))
		}
	}
	return all
}

// maxWrappers ends a circle of scripts that run each other.
const maxWrappers = 8

var wrappedCommand = regexp.MustCompile(`(?m)^[^#\n]*?(?:^|[\s"'])(/[^\s"'$]*/` + command + `)\b`)

// behind returns the installation that a script would run.
func behind(named project.Path, env Environment, depth int) (*Ansible, *diag.Diagnostic) {
	script := named.Resolved()
	if isCore(script.Join("../..")) { // A checkout's bin/ has links into the package.
		return In(script.Join("../.."))
	}
	var text string
	if source, err := script.Read(); err == nil {
		text = source.Text
	}
	python, isPython := interpreterOf(script, text, env)
	if !isPython && depth < maxWrappers {
		targets := behindShim(named)
		for _, match := range wrappedCommand.FindAllStringSubmatch(text, -1) {
			if target := script.Join(match[1]); target.IsFile() {
				targets = lists.AppendNew(targets, target.Resolved())
			}
		}
		if len(targets) == 1 {
			return behind(targets[0], env, depth+1)
		} else if len(targets) > 1 {
			return nil, several(named, targets)
		}
	}
	prefix := script.Join("../..")
	if isPython {
		if found := among(slices.Concat(folders(script, env.get("PYTHONPATH")), python.sites(env), sitesIn(prefix, python.version))); found != nil {
			found.program = python.program
			return found, nil
		}
	}
	if found, problem := onlyOneIn(prefix); found != nil || problem != nil {
		return found, problem
	}
	return nil, diag.Errorf(diag.Pos{}, "rolec cannot tell which ansible-core %s runs", named).WithHint("%s; ansible --version shows it as the \"python module location\"", nameIt)
}

// behindShim lists the scripts among which a shim of pyenv, asdf or mise chooses.
func behindShim(shim project.Path) (scripts []project.Path) {
	if shim.Dir().Base() != "shims" {
		return nil
	}
	for _, pattern := range []string{"versions/*/bin/", "installs/*/*/bin/", "installs/*/*/venv/bin/"} {
		for _, script := range shim.Join("../..").Glob(pattern + command) {
			scripts = lists.AppendNew(scripts, script.Resolved())
		}
	}
	return scripts
}

// onlyOneIn is for a prefix whose Python is not known. It returns neither if that has no ansible-core.
func onlyOneIn(prefix project.Path) (*Ansible, *diag.Diagnostic) {
	sites := sitesIn(prefix, "*")
	cores := slices.DeleteFunc(slices.Clone(sites), func(site project.Path) bool { return !isCore(site.Join("ansible")) })
	if len(cores) > 1 {
		return nil, several(prefix, cores)
	}
	return among(cores), nil
}

func several(where project.Path, choices []project.Path) *diag.Diagnostic {
	return diag.Errorf(diag.Pos{}, "%s leads to more than one Ansible: %s", where, wording.List(lists.Map(choices, project.Path.String), 3)).WithHint("choose one, and %s", nameIt)
}

// among returns the first ansible-core in the sites, or nil.
func among(sites []project.Path) *Ansible {
	for _, site := range sites {
		if core := site.Join("ansible"); isCore(core) {
			return &Ansible{Package: core, Version: versionOf(core), Sites: sites}
		}
	}
	return nil
}

func isCore(dir project.Path) bool {
	return dir.Join("release.py").IsFile() && dir.Join("module_utils").IsDir()
}

var versionLine = regexp.MustCompile(`(?m)^__version__ *= *['"]([\w.+-]+)['"]`)

func versionOf(core project.Path) string { return firstMatch(core.Join("release.py"), versionLine) }

// firstMatch returns the pattern's group in a file, or nothing.
func firstMatch(file project.Path, pattern *regexp.Regexp) string {
	if source, err := file.Read(); err == nil {
		if match := pattern.FindStringSubmatch(source.Text); match != nil {
			return match[1]
		}
	}
	return ""
}
