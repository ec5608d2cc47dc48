package compiler

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/roles"
)

// Role is what a role says of itself. Templates in it are as they are written.
type Role struct {
	Name string
	// Dir is its folder, from the project's. It is empty for a built-in role.
	Dir          string
	Summary      string
	Description  []string
	Dependencies []string
	Variables    []RoleVariable
	Secrets      []RoleSecret
}

// RoleVariable is a variable that a role specifies, or gives a default.
type RoleVariable struct {
	Name, Type string
	// Default is in YAML's flow style, and empty if there is none.
	Default              string
	Required             bool
	Choices, Description []string
}

// RoleSecret is a secret that a role declares, if its conditions hold.
type RoleSecret struct {
	Kind, Name string
	When       []string
}

// Roles describes the named roles, as a playbook in dir would find them. With
// no name, it describes the project's roles and the built-in ones, by name.
func Roles(dir string, names ...string) ([]Role, diag.List) {
	var problems diag.List
	root, err := project.Open(cmp.Or(dir, "."), roles.FS)
	problems.Add(err)
	if err != nil {
		return nil, problems
	}
	settings, problems := config.Load(root)
	library := &playbook.Library{YAML: yaml.NewLoader(), Config: settings, Dir: root, Root: root}
	library.Ansible, _ = findAnsible(root, "", os.LookupEnv) // Compiling reports a wrong folder.
	if len(names) == 0 {
		names = library.RoleNames(root)
	}
	var described []Role
	for _, name := range names {
		role, found := library.Role(name, diag.Pos{}, playbook.Search{PlaybookDir: root})
		problems = append(problems, found...)
		if role != nil {
			defaults, found := library.YAML.VarsNamed(role.Dir.Join("defaults"), "main")
			described, problems = append(described, describeRole(role, defaults)), append(problems, found...)
		}
	}
	return described, problems.Merged()
}

func describeRole(role *playbook.Role, defaults yaml.Vars) Role {
	spec := role.Specs.Get("main")
	described := Role{Name: role.FullName(), Summary: strings.Join(textsOf(spec.Get("short_description")), " "), Description: textsOf(spec.Get("description"))}
	if role.Dir.Dir() != role.Dir.BuiltinRoles() {
		described.Dir = role.Dir.String()
	}
	for _, use := range role.Dependencies {
		described.Dependencies = append(described.Dependencies, use.Name.Raw)
	}
	if options := spec.Get("options"); options != nil {
		for _, pair := range options.Pairs {
			described.Variables = append(described.Variables, describeOption(pair.Name(), pair.Value, defaults[pair.Name()]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		if spec.Get("options").Get(name) == nil {
			described.Variables = append(described.Variables, RoleVariable{Name: name, Default: inFlowStyle(defaults[name])})
		}
	}
	for _, secret := range role.Secrets {
		kind := string(secret.Kind)
		described.Secrets = append(described.Secrets, RoleSecret{kind, secret.Get(kind).Raw, textsOf(secret.Get("when"))})
	}
	return described
}

func describeOption(name string, option, fallback *yaml.Node) RoleVariable {
	required, _ := value.Boolean(option.Get("required").Plain()) // Compiling reports what is no boolean.
	return RoleVariable{
		Name: name, Required: required, Default: inFlowStyle(cmp.Or(fallback, option.Get("default"))),
		Type:    strings.Join(append(textsOf(option.Get("type")), textsOf(option.Get("elements"))...), " of "),
		Choices: textsOf(option.Get("choices")), Description: textsOf(option.Get("description")),
	}
}

// textsOf reads a key that takes a text or a list of them.
func textsOf(node *yaml.Node) []string {
	if node.IsNull() {
		return nil
	} else if node.Kind == yaml.Scalar {
		return []string{strings.Join(strings.Fields(node.Raw), " ")}
	}
	var all []string
	for _, item := range node.Items {
		all = append(all, textsOf(item)...)
	}
	return all
}

// inFlowStyle writes a value on one line.
func inFlowStyle(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	switch text, isText := node.Text(); {
	case node.Kind == yaml.Sequence:
		return "[" + strings.Join(lists.Map(node.Items, inFlowStyle), ", ") + "]"
	case node.Kind == yaml.Mapping:
		entries := lists.Map(node.Pairs, func(pair yaml.Pair) string { return pair.Name() + ": " + inFlowStyle(pair.Value) })
		return "{" + strings.Join(entries, ", ") + "}"
	case isText:
		return strconv.Quote(text)
	}
	return cmp.Or(node.Raw, "null")
}
