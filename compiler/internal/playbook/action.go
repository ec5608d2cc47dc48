package playbook

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// Kind is what sort of thing a Task is.
type Kind uint8

// The kinds of task.
const (
	// Unknown is a task whose module is not one of rolec's. Task.Routed gives it another, or adds to Refused.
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
	// The arguments are kept as written, since the module says how they are read.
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
	at := slices.IndexFunc(candidates, isAction)
	if at < 0 && len(candidates) > 1 { // A module that rolec lacks, beside a misspelt keyword.
		at = slices.IndexFunc(candidates, func(pair yaml.Pair) bool { return wording.Hint(pair.Name(), keywordNames(taskKeywords...), "") == "" })
	}
	chosen := candidates[max(0, at)]
	task.ActionName, task.ActionPos = chosen.Name(), chosen.Key.Pos
	given := chosen.Value
	if task.ActionName == "local_action" {
		task.Settings[DelegateTo] = yaml.FromValue(value.String("localhost"), chosen.Key.Pos)
	}
	if task.ActionName == "action" || task.ActionName == "local_action" {
		var name *yaml.Node
		name, given = splitAction(given)
		task.ActionName, _ = name.Text()
		if strings.Contains(task.ActionName, "{{") {
			task.ActionTemplate = name
		}
	}
	task.unreadArgs, task.unreadValue = args, given
	if task.ActionTemplate == nil {
		p.namedAction(task, chosen.Key, args, given)
	}
	for _, stray := range candidates {
		if stray.Key != chosen.Key {
			p.stray(task, stray)
		}
	}
}

// Using returns the task with the name that its ActionTemplate yields on some host. It is yet to be Routed.
func (t Task) Using(name string) *Task {
	t.Action = Action{ActionName: name, ActionPos: t.ActionPos, unreadArgs: t.unreadArgs, unreadValue: t.unreadValue}
	return &t
}

func (p *parser) namedAction(task *Task, key, args, given *yaml.Node) {
	if found, ok := directives[shortName(task.ActionName)]; ok {
		task.Kind, task.Legacy = found.kind, shortName(task.ActionName) == "include"
		p.arguments(task, args, given, found.options[0])
		p.directiveOptions(task, found.options, key)
	} else if native, ok := module.Find(task.ActionName); ok {
		p.useModule(task, native)
	}
}

func (p *parser) useModule(task *Task, found *module.Module) {
	task.Kind, task.Module = Module, found
	p.arguments(task, task.unreadArgs, task.unreadValue, found.FreeForm)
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
	hint := wording.Hint(name, keywordNames(taskKeywords...), "remove it, or indent it if it is an option of the module")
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
