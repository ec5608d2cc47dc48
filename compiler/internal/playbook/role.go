package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/spell"
)

// RoleUse is an entry of a play's roles or of a role's dependencies.
type RoleUse struct {
	Name *yaml.Node
	Keywords
	// Params are the entry's keys that are not keywords.
	Params yaml.Vars
}

// Role is a role's folder and what its meta folder says.
type Role struct {
	// Name has no collection and no path.
	Name            string
	Collection      string
	Dir             project.Path
	Dependencies    []*RoleUse
	AllowDuplicates bool
	// Specs maps entry points, such as "main", to their argument specifications.
	Specs *yaml.Node

	// The rest comes from meta/rolec.yml.
	After    []*yaml.Node
	Preload  bool
	Live     []*yaml.Node
	Secrets  []*Secret
	Warnings []*Warning
	// Images and Packages are for bundles.
	Images, Packages []*Need
}

// roleName is a role's folder, and the collection that it was found in.
type roleName struct {
	dir        project.Path
	collection string
}

// Role finds a role as Ansible does, and then among the built-in ones. parent
// is the role that names it, if one does.
func (l *Library) Role(name string, pos diag.Pos, playbookDir project.Path, parent *Role) (*Role, diag.List) {
	folders := slices.Concat([]project.Path{playbookDir.Join("roles")}, l.RolesPath)
	if parent != nil && parent.Dir.Dir() != playbookDir.BuiltinRoles() {
		folders = append(folders, parent.Dir.Dir())
	}
	var candidates []roleName
	if parent != nil && parent.Collection != "" {
		candidates = append(candidates, roleName{parent.Dir.Dir().Join(name), parent.Collection})
	}
	for _, folder := range folders {
		candidates = append(candidates, roleName{dir: folder.Join(name)})
	}
	if parts := strings.Split(name, "."); len(parts) == 3 {
		for _, folder := range l.CollectionsPath {
			dir := folder.Join("ansible_collections/" + parts[0] + "/" + parts[1] + "/roles/" + parts[2])
			candidates = append(candidates, roleName{dir, parts[0] + "." + parts[1]})
		}
	}
	// A folder beside the playbook may be anything, such as a group's files.
	if beside := playbookDir.Join(name); IsRole(beside) {
		candidates = append(candidates, roleName{dir: beside})
	}
	for _, found := range append(candidates, roleName{dir: playbookDir.BuiltinRoles().Join(name)}) {
		if name != "" && found.dir.IsDir() {
			return l.roles.Get(found, func() (*Role, diag.List) {
				p := &parser{Library: l}
				role := p.role(found)
				return role, slices.Clip(p.problems)
			})
		}
	}
	hint := spell.Hint(name, namesIn(append(folders, playbookDir.BuiltinRoles())...), "put it in roles/, or run: ansible-galaxy install "+name)
	return nil, diag.List{diag.Errorf(pos, "the role %q was not found", name).WithHint("%s", hint)}
}

// RoleNames lists, sorted, the roles in the folders that Role searches, but for collections.
func (l *Library) RoleNames(playbookDir project.Path) []string {
	var names []string
	for _, folder := range slices.Concat([]project.Path{playbookDir.Join("roles"), playbookDir.BuiltinRoles()}, l.RolesPath) {
		children, _ := folder.List() // A folder that is not there has no roles.
		for _, child := range children {
			if IsRole(child) {
				names = append(names, child.Base())
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// IsRole reports whether a folder holds any part of a role.
func IsRole(dir project.Path) bool {
	return slices.ContainsFunc([]string{"tasks", "handlers", "defaults", "vars", "meta"}, func(part string) bool { return dir.Join(part).IsDir() })
}

// File finds a role's file by its name with or without an extension.
func (r *Role) File(folder, name string) (project.Path, bool) {
	for _, extension := range []string{".yml", ".yaml", ".json", ""} {
		if file := r.Dir.Join(folder).Join(name + extension); file.IsFile() {
			return file, true
		}
	}
	return r.Dir.Join(folder).Join(name + ".yml"), false
}

// FullName includes the role's collection, if it has one.
func (r *Role) FullName() string {
	if r.Collection == "" {
		return r.Name
	}
	return r.Collection + "." + r.Name
}

func (p *parser) roleUses(list *yaml.Node, what string) []*RoleUse {
	var uses []*RoleUse
	for _, node := range p.items(list, what) {
		use := &RoleUse{Name: node, Params: yaml.Vars{}}
		if node.Kind == yaml.Mapping {
			if use.Name = node.Get("role"); use.Name == nil {
				use.Name = node.Get("name")
			}
		}
		for _, pair := range node.Pairs {
			if name := pair.Name(); name != "role" && name != "name" && !p.keyword(&use.Keywords, pair) {
				use.Params[name] = pair.Value
			}
		}
		if use.Name.IsNull() || use.Name.Kind != yaml.Scalar {
			p.report(diag.Errorf(node.Pos, "this entry names no role").WithHint(`write the role's name, or "role: NAME"`))
			continue
		}
		uses = append(uses, use)
	}
	return uses
}
