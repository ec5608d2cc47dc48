package inventory

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Vars returns the layers of a host's variables, the weakest first. They are
// shared. group_vars and host_vars are read beside each source, and in playbookDirs.
func (inv *Inventory) Vars(host *Host, playbookDirs []project.Path) ([]yaml.Vars, diag.List) {
	var layers []yaml.Vars
	var problems diag.List
	add := func(vars yaml.Vars, more diag.List) {
		if len(vars) > 0 {
			layers = append(layers, vars)
		}
		problems = append(problems, more...)
	}
	groups := inv.ancestry(host)

	for _, layer := range inv.settings.Precedence {
		among, folders := groups, inv.dirs
		if layer.All {
			among = []*Group{inv.all}
		}
		switch layer.Place {
		case config.InSource:
			for _, group := range among {
				add(group.vars, nil)
			}
			continue
		case config.BesidePlaybook:
			folders = playbookDirs
		}
		for _, dir := range folders {
			for _, group := range among {
				add(inv.groupVars(dir, group))
			}
		}
	}
	add(inv.entry(host).vars, nil)
	for _, dir := range slices.Concat(inv.dirs, playbookDirs) {
		add(inv.varsNamed(dir.Join("host_vars"), host.Name))
	}
	return layers, problems
}

// groupInFolder is a group, and a folder that may have group_vars for it.
type groupInFolder struct {
	dir   project.Path
	group *Group
}

// groupVars reads a group's files in the group_vars of a folder, once for all its hosts.
func (inv *Inventory) groupVars(dir project.Path, group *Group) (yaml.Vars, diag.List) {
	return inv.groupFiles.Get(groupInFolder{dir, group}, func() (yaml.Vars, diag.List) {
		return inv.varsNamed(dir.Join("group_vars"), group.Name)
	})
}

// varsNamed reads the first of NAME, NAME.yml, NAME.yaml and NAME.json, and
// warns of the others, which Ansible passes over in silence.
func (inv *Inventory) varsNamed(dir project.Path, name string) (yaml.Vars, diag.List) {
	if !inv.settings.ReadsVarsFolders {
		return nil, nil
	} else if dir.IsOutside() && dir.IsFile() {
		return inv.loader.Vars(dir)
	} else if !dir.IsDir() {
		return nil, nil
	}
	var found []project.Path
	extensions := append([]string{""}, inv.settings.VarsExtensions...)
	for _, extension := range extensions {
		if candidate := dir.Join("./" + name + extension); candidate.IsFile() || candidate.IsDir() {
			found = append(found, candidate)
		}
	}
	if found == nil {
		return nil, nil
	}
	vars, problems := inv.loader.VarsUnder(found[0], extensions)
	problems = append(problems, inv.settings.On(config.ReadingVarsFolder)...)
	for _, hidden := range found[1:] {
		problems = append(problems, diag.Warnf("hidden-vars", wholeFile(hidden), "this is not read, because %s comes first", found[0]).
			WithHint("move its variables there"))
	}
	return vars, problems
}

func wholeFile(file project.Path) diag.Pos {
	return diag.Pos{Source: &diag.Source{Name: file.String()}}
}
