package playbook

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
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
	Name       string
	Collection string
	Dir        project.Path
	// ByPath says that it is in no folder that is searched, so that Ansible calls it by Name.
	ByPath          bool
	Dependencies    []*RoleUse
	AllowDuplicates bool
	// Searched lists the collections in which its tasks find roles and modules.
	Searched []string
	// Specs maps entry points, such as "main", to their argument specifications.
	Specs *yaml.Node

	// The rest comes from meta/rolec.yml.
	After    []*yaml.Node
	Preload  bool
	Live     []*yaml.Node
	Secrets  []*Secret
	Warnings []*Warning
	Releases []*Release
	// Certificates are those that its programs make on the node.
	Certificates []*CertificatePlace
	// These are for bundles.
	Images, Packages, Programs []*Need
	Downloads                  []*Declaration
	Containerd                 *Declaration
}

// roleName is a role's folder, and the collection that it was found in.
type roleName struct {
	dir        project.Path
	collection string
	byPath     bool
}

// Search is where a role is named.
type Search struct {
	PlaybookDir project.Path
	// Parent is the role that names it, if one does.
	Parent      *Role
	Collections []string
}

// Role finds a role as Ansible does, and then among the built-in ones.
func (l *Library) Role(name string, pos diag.Pos, from Search) (*Role, diag.List) {
	found, problems := l.findRole(name, from)
	if name == "" || !found.dir.IsDir() {
		folders := append([]project.Path{from.PlaybookDir.Join("roles"), from.PlaybookDir.BuiltinRoles()}, l.Config.RolesPath...)
		remedy := "put it in roles/, or run: ansible-galaxy install " + name
		if from.Parent != nil {
			folders = append(folders, from.Parent.Dir.Dir())
		}
		if parts := qualified.FindStringSubmatch(name); parts != nil {
			remedy = "run: ansible-galaxy collection install " + parts[1]
			if dir, exists, _ := l.Collection(parts[1]); exists {
				remedy = "its collection is at " + dir.String() + ", and has no such role"
			}
		}
		return nil, append(problems, diag.Errorf(pos, "the role %q was not found", name).Because(diag.NotInstalled).
			WithHint("%s", wording.Hint(name, namesIn(folders...), remedy)))
	}
	role, own := l.roles.Get(found, func() (*Role, diag.List) {
		p := &parser{Library: l}
		role := p.role(found)
		return role, slices.Clip(p.problems)
	})
	return role, append(own, problems...)
}

// findRole returns the first folder that has the role, or else where a built-in one would be.
func (l *Library) findRole(name string, from Search) (found roleName, problems diag.List) {
	for _, candidate := range candidates(name, from.Collections) {
		dir, exists, settings := l.Collection(candidate[0])
		problems = append(problems, settings...)
		if exists {
			dir = dir.Join("roles/" + dotsToSlashes(candidate[1]))
			if dir.IsDir() {
				return roleName{dir: dir, collection: candidate[0]}, problems
			}
		}
	}
	if dir := from.PlaybookDir.Join("roles").Join(name); dir.IsDir() {
		return roleName{dir: dir}, problems
	}
	folders := slices.Clip(l.Config.RolesPath)
	if from.Parent != nil && !from.Parent.Dir.IsBuiltin() {
		folders = append(folders, from.Parent.Dir.Dir())
	}
	problems = append(problems, l.Config.On(config.UsingRolesPath)...)
	for _, folder := range folders {
		if dir := folder.Join(name); dir.IsDir() {
			return roleName{dir: dir}, problems
		}
	}
	// A folder in these places may be anything, such as a group's files.
	if dir := from.PlaybookDir.Join(name); IsRole(dir) {
		return roleName{dir: dir}, problems
	}
	if dir := l.Root.Join(config.Expand(l.Root, name)); IsRole(dir) {
		return roleName{dir: dir, byPath: true}, problems
	}
	return roleName{dir: l.Root.BuiltinRoles().Join(name)}, problems
}

// RoleNames lists, sorted, the roles in the folders that Role searches, but for collections.
func (l *Library) RoleNames(playbookDir project.Path) []string {
	var names []string
	for _, folder := range slices.Concat([]project.Path{playbookDir.Join("roles"), playbookDir.BuiltinRoles()}, l.Config.RolesPath) {
		children, _ := folder.List() // A folder that is not there has no roles.
		for _, child := range children {
			if IsRole(child) {
				names = append(names, child.Base())
			}
		}
	}
	return lists.Distinct(names)
}

// WarningNames lists the warnings of the roles that a play names, and of those in the folders where it would find others.
func (l *Library) WarningNames(play *Play) []string {
	return l.warnings.Get(play, func() (names []string) {
		roles := l.RoleNames(play.Dir)
		for _, use := range play.Roles {
			roles = append(roles, use.Name.Raw)
		}
		p := &parser{Library: l} // A role's problems are for those who use it.
		for _, name := range roles {
			found, _ := l.findRole(name, Search{PlaybookDir: play.Dir, Collections: play.Collections})
			if file, ok := (&Role{Dir: found.dir}).File("meta", "rolec"); ok {
				names = append(names, lists.Map(p.warnings(p.load(file).Get("warnings")), func(w *Warning) string { return w.Name })...)
			}
		}
		return names
	})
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
			use.Name = cmp.Or(node.Get("role"), node.Get("name"))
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
