package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/keyvalue"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// arguments reads the args keyword and the action's own value.
func (p *parser) arguments(task *Task, args, given *yaml.Node, freeForm string) {
	if _, isTemplate := args.Text(); isTemplate {
		task.ArgsTemplates = append(task.ArgsTemplates, args)
	} else {
		task.Args = slices.Clone(p.pairs(args, "args"))
	}
	if _, isText := given.Text(); !isText {
		if !given.IsNull() && given.Kind == yaml.Scalar {
			p.report(diag.Errorf(given.Pos, "YAML reads this as %s, not as text", given.Describe()).WithHint("put it in quotes"))
			return
		}
		task.Args = append(task.Args, p.pairs(given, "the arguments of "+task.ActionName)...)
		return
	}
	var isOption func(string) bool
	if task.Module != nil && task.Module.InlineOptions != nil {
		isOption = func(name string) bool { return slices.Contains(task.Module.InlineOptions, name) }
	}
	pairs, rest, err := keyvalue.Parse(given, isOption)
	p.problems.Add(err)
	task.Args = append(task.Args, pairs...)
	switch text, _ := rest.Text(); {
	case rest == nil:
	case freeForm != "":
		task.Args = append(task.Args, yaml.Pair{Key: yaml.FromValue(value.String(freeForm), rest.Pos), Value: rest})
	case strings.HasPrefix(text, "{{"):
		task.ArgsTemplates = append(task.ArgsTemplates, rest)
	default:
		p.report(diag.Errorf(rest.Pos, "%s takes only key=value arguments, and %q is not one", task.ActionName, text).QuotingSource().
			WithHint("put quotes around a value that has spaces in it"))
	}
}

func (p *parser) directiveOptions(task *Task, options []string, key *yaml.Node) {
	if task.Legacy {
		p.outdated(key, "include", "import_tasks")
	}
	for _, pair := range task.Args {
		switch name := pair.Name(); {
		case slices.Contains(options, name):
		case task.Legacy:
			if task.Vars == nil {
				task.Vars = yaml.Vars{}
			}
			task.Vars[name] = pair.Value
		default:
			p.report(diag.Errorf(pair.Key.Pos, "%s has no option %q", task.ActionName, name).
				WithHint("%s", wording.Hint(name, options, `pass variables with the "vars" keyword`)))
		}
	}
	for _, template := range task.ArgsTemplates {
		p.report(diag.Errorf(template.Pos, "the options of %s cannot come from a variable", task.ActionName).WithHint("write each one out"))
	}
	if task.Arg(options[0]) == nil && task.Arg("role") == nil {
		p.report(diag.Errorf(task.ActionPos, "%s needs the option %q", task.ActionName, options[0]).WithHint("add it"))
		task.Kind = Unknown
	}
	for _, pair := range p.pairs(task.Arg("apply"), "apply") {
		if !p.keyword(&task.Apply, pair) {
			p.report(diag.Errorf(pair.Key.Pos, "apply has no keyword %q", pair.Name()).
				WithHint("%s", wording.Hint(pair.Name(), keywordNames(), "apply takes the keywords of a block")))
		}
	}
	if task.Legacy {
		task.Apply = Keywords{Tags: task.Tags, Environment: task.Environment, Settings: task.Settings}
	}
}
