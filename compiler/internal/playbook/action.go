package playbook

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/keyvalue"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/spell"
)

// Kind is what sort of thing a Task is.
type Kind uint8

// The kinds of task.
const (
	// Unknown is a task whose module rolec lacks. Its Refused says so.
	Unknown Kind = iota
	Module
	Block
	ImportTasks
	IncludeTasks
	ImportRole
	IncludeRole
	Meta
)

// Action is what a task does.
type Action struct {
	Kind       Kind
	ActionName string
	ActionPos  diag.Pos
	Module     *module.Module
	// Args come in rising precedence. ArgsTemplates yield mappings of further
	// ones, which Args override.
	Args          []yaml.Pair
	ArgsTemplates []*yaml.Node
	// Apply holds the keywords that an include passes to its tasks.
	Apply Keywords
	// ActionTemplate yields the module's name, where that is not written out. Task.Using applies it.
	ActionTemplate *yaml.Node
	// The arguments wait for it, since the module says how they are read.
	unreadArgs, unreadValue *yaml.Node
	// Legacy marks the old `include`, which passes on its keywords as an import does.
	Legacy bool
}

// Arg returns the argument of that name, or nil.
func (a *Action) Arg(name string) *yaml.Node {
	for _, pair := range slices.Backward(a.Args) {
		if pair.Name() == name {
			return pair.Value
		}
	}
	return nil
}

// directive is an action that the compiler carries out itself.
type directive struct {
	kind Kind
	// options starts with the one that takes free-form text.
	options []string
}

var roleOptions = []string{
	"name", "role", "tasks_from", "vars_from", "defaults_from", "handlers_from", "allow_duplicates", "public", "rolespec_validate",
}

var directives = map[string]directive{
	"import_tasks":  {ImportTasks, []string{"file"}},
	"include_tasks": {IncludeTasks, []string{"file", "apply"}},
	"include":       {IncludeTasks, []string{"file"}},
	"import_role":   {ImportRole, roleOptions},
	"include_role":  {IncludeRole, append([]string{"name", "apply"}, roleOptions[1:]...)},
	"meta":          {Meta, []string{"action"}},
}

// shortName drops the collection from the name of something in ansible-core.
func shortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
}

func isAction(pair yaml.Pair) bool {
	_, isModule := module.Find(pair.Name())
	_, isDirective := directives[shortName(pair.Name())]
	return isModule || isDirective || pair.Name() == "action" || pair.Name() == "local_action"
}

// action picks a task's action from the keys that are not keywords.
func (p *parser) action(task *Task, candidates []yaml.Pair, args *yaml.Node) {
	if len(candidates) == 0 {
		p.report(diag.Errorf(task.Pos, "this task has no module").WithHint(`add one, such as "command:" or "copy:"`))
		return
	}
	chosen := candidates[max(0, slices.IndexFunc(candidates, isAction))]
	task.ActionName, task.ActionPos = chosen.Name(), chosen.Key.Pos
	given := chosen.Value
	if task.ActionName == "local_action" {
		task.Settings[DelegateTo] = yaml.FromValue(value.String("localhost"), chosen.Key.Pos)
	}
	if task.ActionName == "action" || task.ActionName == "local_action" {
		var name *yaml.Node
		name, given = splitAction(given)
		if task.ActionName, _ = name.Text(); strings.Contains(task.ActionName, "{{") {
			task.ActionTemplate, task.unreadArgs, task.unreadValue = name, args, given
		}
	}
	if task.ActionTemplate == nil {
		p.namedAction(task, chosen.Key, args, given)
	}
	for _, stray := range candidates {
		if stray.Key != chosen.Key {
			p.stray(task, stray)
		}
	}
}

// Using returns the task with the module that its ActionTemplate names on some host.
func (t Task) Using(name string) (*Task, diag.List) {
	p := &parser{}
	t.ActionName, t.ActionTemplate, t.Refused = name, nil, slices.Clip(t.Refused)
	p.useModule(&t, t.unreadArgs, t.unreadValue)
	return &t, p.problems
}

func (p *parser) namedAction(task *Task, key, args, given *yaml.Node) {
	if found, ok := directives[shortName(task.ActionName)]; ok {
		task.Kind, task.Legacy = found.kind, shortName(task.ActionName) == "include"
		p.arguments(task, args, given, found.options[0])
		p.directiveOptions(task, found.options, key)
	} else {
		p.useModule(task, args, given)
	}
}

func (p *parser) useModule(task *Task, args, given *yaml.Node) {
	if found, ok := module.Find(task.ActionName); ok {
		task.Module = found
		task.Kind = Module
		p.arguments(task, args, given, task.Module.FreeForm)
	} else {
		task.Refused.Add(diag.Errorf(task.ActionPos, "rolec has no module %q", task.ActionName).
			WithHint("%s", nearestAction(task.ActionName)))
	}
}

// alternatives says what to do in place of the common modules that rolec lacks.
var alternatives = map[string]string{
	"add_host":    "hosts are fixed when compiling: list it in the inventory",
	"group_by":    "groups are fixed when compiling: put the host in the group in the inventory, or use when",
	"fetch":       "a compiled host sends nothing back: make the file before compiling, or read it on the node with slurp",
	"reboot":      `a run cannot outlive a reboot: end the play with "command: systemd-run --on-active=10 systemctl reboot"`,
	"synchronize": "use copy, which takes a folder",
	"git":         "run git with command and creates, or unpack a release with unarchive",
	"pip":         "run pip with command, and say what counts as a change with changed_when",
}

func nearestAction(name string) string {
	names := slices.Sorted(maps.Keys(directives))
	for _, m := range module.All() {
		names = append(append(names, m.Name), m.Aliases...)
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	if alternative, ok := alternatives[short]; ok {
		return alternative
	} else if slices.Contains(names, short) {
		return fmt.Sprintf("did you mean %q?", short)
	}
	return spell.Hint(short, names, "do the same with command, or with a module in docs/reference.md")
}

// stray reports a key that is neither a keyword nor the task's action.
func (p *parser) stray(task *Task, pair yaml.Pair) {
	name := pair.Name()
	if task.Legacy && name == "static" {
		return
	}
	if isAction(pair) {
		p.report(diag.Errorf(pair.Key.Pos, "this task has two modules, %q and %q", task.ActionName, name).
			WithHint(`start a new task with "- "`))
		return
	}
	hint := spell.Hint(name, keywordNames(taskKeywords...), "remove it, or indent it if it is an option of the module")
	if task.Module != nil && !task.Module.AnyOption {
		if _, ok := task.Module.Option(name); ok {
			hint = "indent it: it is an option of " + task.Module.Name
		}
	}
	p.report(diag.Errorf(pair.Key.Pos, "a task has no keyword %q", name).WithHint("%s", hint))
}

// actionLine matches the first word of a line, which may have templates in it.
var actionLine = regexp.MustCompile(`^\s*((?:\{\{.*?\}\}|\S)*)\s*`)

// splitAction takes the module's name out of the value of `action:`.
func splitAction(node *yaml.Node) (name, args *yaml.Node) {
	if text, ok := node.Text(); ok {
		at := actionLine.FindStringSubmatchIndex(text)
		return node.Slice(text[at[2]:at[3]], at[2]), node.Slice(text[at[1]:], at[1])
	}
	name = node.Get("module")
	pairs := slices.DeleteFunc(slices.Clone(node.Pairs), func(pair yaml.Pair) bool { return pair.Name() == "module" })
	return name, &yaml.Node{Kind: yaml.Mapping, Pos: node.Pos, Pairs: pairs}
}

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
		p.report(diag.Errorf(rest.Pos, "%s takes only key=value arguments, and %q is not one", task.ActionName, text).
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
				WithHint("%s", spell.Hint(name, options, `pass variables with the "vars" keyword`)))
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
				WithHint("%s", spell.Hint(pair.Name(), keywordNames(), "apply takes the keywords of a block")))
		}
	}
	if task.Legacy {
		task.Apply = Keywords{Tags: task.Tags, Environment: task.Environment, Settings: task.Settings}
	}
}
