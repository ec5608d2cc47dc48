package config

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/keyvalue"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// ExtraVars reads the arguments of -e, of which the later wins. Each is @FILE,
// a JSON or YAML mapping in braces, or name=value words, whose values are text.
func ExtraVars(root project.Path, args []string, loader *yaml.Loader) (yaml.Vars, diag.List) {
	merged := yaml.Vars{}
	var problems diag.List
	for _, arg := range args {
		vars, more := extraVars(root, arg, loader)
		loader.SetAll(merged, vars)
		problems = append(problems, more...)
	}
	return merged, problems
}

func extraVars(root project.Path, arg string, loader *yaml.Loader) (yaml.Vars, diag.List) {
	if name, ok := strings.CutPrefix(arg, "@"); ok {
		return loader.Vars(root.Join(Expand(root, name)))
	}
	source := &diag.Source{Name: "<extra vars>", Text: arg}
	if strings.IndexAny(arg, "{[") == 0 {
		node, problems := yaml.Parse(source)
		vars, more := yaml.VarsIn(node)
		return vars, append(problems, more...)
	}
	var problems diag.List
	pairs, rest, err := keyvalue.Parse(yaml.FromText(arg, source.PosAt(0)), nil)
	problems.Add(err)
	if text, _ := rest.Text(); strings.TrimSpace(text) != "" {
		problems.Add(diag.Errorf(rest.Pos, "%q is not name=value", text).QuotingSource().
			WithHint(`quote a value with spaces twice, as in -e "name='a b'"; name a file as -e @FILE`))
	}
	vars, _ := yaml.VarsIn(&yaml.Node{Kind: yaml.Mapping, Pairs: pairs}) // a mapping has no problems
	return vars, problems
}
