package compiler

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/installed"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file is about the modules that rolec lacks, and takes from Ansible.

// ModulePins is what rolec.lock keeps of them.
type ModulePins = lockfile.ModulePins

// findAnsible returns a function that looks for the installation once, if it is ever called.
// A folder that is named is looked at now, so that a wrong one is never passed over.
func findAnsible(root project.Path, named string, env installed.Environment) (func() (*installed.Ansible, *diag.Diagnostic), diag.List) {
	fromEnvironment, _ := env(installed.Variable)
	if named = cmp.Or(named, fromEnvironment); named == installed.None {
		refusal := diag.Errorf(diag.Pos{}, "no Ansible is to be used").WithHint("take %q out of --ansible or $%s", named, installed.Variable)
		return func() (*installed.Ansible, *diag.Diagnostic) { return nil, refusal }, nil
	} else if named == "" || root.IsConfined() {
		return sync.OnceValues(func() (*installed.Ansible, *diag.Diagnostic) { return installed.OnPath(root, env) }), nil
	}
	found, problem := installed.In(root.Join(config.Expand(root, named)))
	find := func() (*installed.Ansible, *diag.Diagnostic) { return found, problem }
	if problem != nil {
		return find, diag.List{problem}
	}
	return find, nil
}

func (c *compilation) openModules() {
	var problems diag.List
	c.Library.Ansible, problems = findAnsible(c.Root, c.options.Ansible, c.LookupEnv)
	c.ofOpening = append(c.ofOpening, problems...)
	newFinder := func(allowsAbsent bool) *finder.Finder {
		return &finder.Finder{
			Root: c.Root, Config: c.Config, YAML: c.Library.YAML, Ansible: c.Library.Ansible, Collection: c.Library.Collection,
			Pinned: c.modulePins, AllowsAbsent: allowsAbsent, Repins: c.options.RepinModules, OmitsFiles: c.options.Redact,
		}
	}
	c.Modules, c.PinnedModules = newFinder(c.options.ModulesFromLock || c.options.Confined || c.options.Redact), newFinder(true)
}

func modulesOf(program *ir.Program) (codes []*ir.ModuleCode) {
	for _, part := range append(program.Errands(), program) {
		for step := range walk.Each[*ir.Module](walk.Plays(part)) {
			codes = lists.AppendNew(codes, step.Code)
		}
	}
	return codes
}

// newModulePins includes those of tasks that are skipped, which a review may not know to be.
// But a project whose hosts run no such module is given none unasked.
func (c *compilation) newModulePins() ModulePins {
	if c.options.RepinModules || c.Plan.HasWork() || slices.ContainsFunc(c.hosts, func(host hostReport) bool { return len(host.modules) > 0 }) {
		return c.Modules.Seen()
	}
	return ModulePins{}
}

// pythonNotice names the modules that need Python on a host, if any do.
func (c *compilation) pythonNotice() diag.List {
	var names lists.Set[string]
	for _, host := range c.hosts {
		for _, code := range host.modules {
			if code.Interpreter == "python" {
				names.Add(strings.TrimPrefix(strings.TrimPrefix(code.Name, "ansible.builtin."), "ansible.legacy."))
			}
		}
	}
	if len(names.Items) == 0 {
		return nil
	}
	return diag.List{diag.Noticef(diag.Pos{}, "these modules run as Ansible's own code, and need Python on the node: %s", strings.Join(lists.Distinct(names.Items), ", "))}
}
