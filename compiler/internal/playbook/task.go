package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// Task is a task, a handler or a block.
type Task struct {
	Pos  diag.Pos
	File project.Path
	Name *yaml.Node
	Keywords
	Action

	Block, Rescue, Always []*Task

	Loop                           *Loop
	Register                       string
	ChangedWhen, FailedWhen, Until []*yaml.Node
	Retries, Delay, Async, Poll    *yaml.Node
	Listen                         []*yaml.Node
}

// Loop is a task's loop or with_* keyword, and its loop_control.
type Loop struct {
	Over *yaml.Node
	// Lookup is the plugin that a with_* keyword names.
	Lookup                  string
	Var, IndexVar           string
	Label, Pause            *yaml.Node
	BreakWhen               []*yaml.Node
	Extended, OmitsAllItems bool
	// Templated holds the keywords of loop_control that wait for Task.Controlled.
	Templated []yaml.Pair
}

var taskKeywords = []string{
	"name", "args", "action", "local_action", "register", "loop", "loop_control", "changed_when", "failed_when",
	"until", "retries", "delay", "async", "poll", "listen", "with_items", "with_dict", "block",
}

func (p *parser) tasks(list *yaml.Node, file project.Path) []*Task {
	var tasks []*Task
	for _, node := range p.items(list, "tasks") {
		if len(p.pairs(node, "a task")) == 0 {
			continue
		}
		task := &Task{Pos: node.Pos, File: file}
		if node.Get("block") != nil {
			p.block(task, node)
		} else {
			p.task(task, node)
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func (p *parser) block(block *Task, node *yaml.Node) {
	block.Kind = Block
	for _, pair := range node.Pairs {
		switch name := pair.Name(); {
		case name == "name":
			block.Name = pair.Value
		case name == "block":
			block.Block = p.tasks(pair.Value, block.File)
		case name == "rescue":
			block.Rescue = p.tasks(pair.Value, block.File)
		case name == "always":
			block.Always = p.tasks(pair.Value, block.File)
		case !p.keyword(&block.Keywords, pair):
			p.report(diag.Errorf(pair.Key.Pos, "a block has no keyword %q", name).
				WithHint("%s", wording.Hint(name, keywordNames("name", "rescue", "always"), "move it to a task, or put the tasks in a file and use include_tasks")))
		}
	}
}

func (p *parser) task(task *Task, node *yaml.Node) {
	var actions []yaml.Pair
	for _, pair := range node.Pairs {
		if !p.taskKeyword(task, pair) && !p.keyword(&task.Keywords, pair) {
			actions = append(actions, pair)
		}
	}
	if task.Loop != nil {
		p.loopControl(task, p.pairs(node.Get("loop_control"), "loop_control"))
	}
	p.action(task, actions, node.Get("args"))
	if task.Kind != Module && task.Kind != Unknown {
		p.checkInclude(task, node)
	}
}

// taskKeyword stores a keyword that only a task has, and reports whether it is one.
func (p *parser) taskKeyword(task *Task, pair yaml.Pair) bool {
	name, node := pair.Name(), pair.Value
	nodes := map[string]**yaml.Node{"name": &task.Name, "retries": &task.Retries, "delay": &task.Delay, "async": &task.Async, "poll": &task.Poll}
	nodeLists := map[string]*[]*yaml.Node{"changed_when": &task.ChangedWhen, "failed_when": &task.FailedWhen, "until": &task.Until, "listen": &task.Listen}
	switch {
	case nodes[name] != nil:
		*nodes[name] = node
	case nodeLists[name] != nil:
		*nodeLists[name] = oneOrMany(node)
	case name == "register":
		task.Register = p.variableName(node)
	case name == "args", name == "loop_control":
	default:
		lookup, isWith := strings.CutPrefix(name, "with_")
		if !isWith && name != "loop" {
			return false
		}
		if node.IsNull() {
			if isWith {
				p.report(diag.Errorf(pair.Key.Pos, "%s has no value", name).WithHint("give it a list, or remove it"))
			}
			break
		}
		if task.Loop != nil {
			p.report(diag.Errorf(pair.Key.Pos, "this task has two loops").WithHint("keep one, and combine the lists with the product filter"))
		}
		task.Loop = (&Loop{Over: node, Var: "item"})
		if isWith {
			task.Loop.Lookup = lookup
		}
	}
	return true
}

// Controlled returns the task with the values that its Loop.Templated have on some host.
func (t Task) Controlled(rendered []yaml.Pair) (*Task, diag.List) {
	p := &parser{}
	t.Loop = new(*t.Loop)
	t.Loop.Templated = nil
	p.loopControl(&t, rendered)
	return &t, p.problems
}

// perItemControls are the keywords of loop_control that stay nodes.
var perItemControls = []string{"label", "pause", "break_when"}

func (p *parser) loopControl(task *Task, pairs []yaml.Pair) {
	for _, pair := range pairs {
		if text, _ := pair.Value.Text(); templar.IsTemplate(text) && !pair.Value.Unsafe && !slices.Contains(perItemControls, pair.Name()) {
			task.Loop.Templated = append(task.Loop.Templated, pair)
			continue
		}
		switch name := pair.Name(); name {
		case "loop_var":
			task.Loop.Var = p.variableName(pair.Value)
		case "index_var":
			task.Loop.IndexVar = p.variableName(pair.Value)
		case "label":
			task.Loop.Label = pair.Value
		case "extended":
			task.Loop.Extended = p.boolean(pair.Value)
		case "extended_allitems":
			task.Loop.OmitsAllItems = !p.boolean(pair.Value)
		case "pause":
			task.Loop.Pause = pair.Value
		case "break_when":
			task.Loop.BreakWhen = oneOrMany(pair.Value)
		default:
			p.report(diag.Errorf(pair.Key.Pos, "loop_control has no keyword %q", name).
				WithHint("%s", wording.Hint(name, []string{"loop_var", "index_var", "label", "extended", "pause", "break_when"}, "remove it")))
		}
	}
}

// includeKeywords are those that Ansible allows on a dynamic include.
var includeKeywords = []string{
	"action", "args", "collections", "debugger", "ignore_errors", "listen", "loop", "loop_control", "name", "no_log",
	"register", "run_once", "tags", "timeout", "vars", "when",
}

// checkInclude refuses keywords that an include or import would not honour.
func (p *parser) checkInclude(task *Task, node *yaml.Node) {
	if task.Loop != nil && (task.Kind == ImportTasks || task.Kind == ImportRole) {
		p.report(diag.Errorf(task.Loop.Over.Pos, "an import cannot have a loop").WithHint("use include_tasks or include_role"))
	}
	if task.Kind != IncludeTasks && task.Kind != IncludeRole || task.Legacy {
		return
	}
	for _, pair := range node.Pairs {
		name := pair.Name()
		if pair.Key.Pos != task.ActionPos && !slices.Contains(includeKeywords, name) && !strings.HasPrefix(name, "with_") &&
			slices.Contains(keywordNames(taskKeywords...), name) {
			p.report(diag.Errorf(pair.Key.Pos, "%s has no keyword %q", task.ActionName, name).
				WithHint(`put it under the include's "apply" option, or use an import`))
		}
	}
}
