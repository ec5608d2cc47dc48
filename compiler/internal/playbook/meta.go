package playbook

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// rolecKeys are the keys of meta/rolec.yml.
var rolecKeys = []string{"after", "certificates", "live", "preload", "secrets", "warnings", "releases", "images", "packages", "programs", "downloads", "containerd"}

// role reads what a role's meta folder says.
func (p *parser) role(found roleName) *Role {
	role := &Role{Name: found.dir.Base(), Collection: found.collection, Dir: found.dir, ByPath: found.byPath}
	if p.checkPlugins(role.Dir); role.Collection == "" {
		p.notePluginHome(role.Dir)
	}
	metaFile := func(name string) *yaml.Node {
		if file, ok := role.File("meta", name); ok {
			return p.load(file)
		}
		return nil
	}
	for _, pair := range p.pairs(metaFile("main"), "a role's meta/main.yml") {
		switch name := pair.Name(); name {
		case "dependencies":
			role.Dependencies = p.roleUses(pair.Value, name)
		case "allow_duplicates":
			role.AllowDuplicates = p.boolean(pair.Value)
		case "argument_specs":
			role.Specs = pair.Value
		case "collections":
			role.Searched = p.collections(pair.Value)
		case "galaxy_info":
		default:
			p.report(diag.Errorf(pair.Key.Pos, "a role's meta/main.yml has no key %q", name).
				WithHint("%s", wording.Hint(name, []string{"dependencies", "allow_duplicates", "argument_specs", "collections", "galaxy_info"}, "move it under galaxy_info")))
		}
	}
	if role.Collection != "" {
		role.Searched = slices.Insert(role.Searched, 0, role.Collection)
	}
	if specs := metaFile("argument_specs").Get("argument_specs"); specs != nil {
		role.Specs = specs
	}
	own := metaFile("rolec")
	p.checkKeys(own, "a role's meta/rolec.yml", nil, rolecKeys)
	role.After, role.Secrets = p.roleNames(own.Get("after")), p.secrets(own.Get("secrets"))
	role.Warnings, role.Releases = p.warnings(own.Get("warnings")), p.releases(own.Get("releases"))
	role.Certificates = p.certificatePlaces(own.Get("certificates"))
	p.offline(own, role)
	role.Live = oneOrMany(own.Get("live"))
	if preload := own.Get("preload"); preload != nil {
		role.Preload = p.boolean(preload)
	}
	return role
}

func (p *parser) roleNames(list *yaml.Node) []*yaml.Node {
	return slices.DeleteFunc(oneOrMany(list), func(node *yaml.Node) bool {
		_, isName := node.Text()
		if !isName {
			p.report(diag.Errorf(node.Pos, "expected a role's name, not %s", node.Describe()).WithHint("write the name alone"))
		}
		return !isName
	})
}
