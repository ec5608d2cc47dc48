package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

func (l *lowerer) tasks(tasks []*playbook.Task, f frame) { l.tasksFrom(0, tasks, f) }

func (l *lowerer) tasksFrom(first int, tasks []*playbook.Task, f frame) {
	for i := first; i < len(tasks); i++ {
		if f.role != nil && !f.handler && l.Decided(f.role.ended) != ir.Truth(false) {
			l.branch(f.role.ended, value.Source{}, nothing, func() value.Value {
				l.tasksFrom(i, tasks, f)
				return nil
			})
			return
		}
		l.at(i, func() { l.task(tasks[i], f) })
	}
}

func (l *lowerer) task(task *playbook.Task, f frame) {
	l.taskDepth = len(l.now)
	l.inventory = l.fleet.InventoryAt(l.now)
	start := len(*l.out)
	l.amongOthers(task, f, func() {
		first := len(*l.out)
		if read := l.apart(func() { l.dispatch(task, f) }); read.Any() {
			markGuarded((*l.out)[first:], read)
		}
	})
	l.markSkipsBoot(task.Vars, (*l.out)[start:])
}

func (l *lowerer) dispatch(task *playbook.Task, f frame) {
	switch {
	case !l.spend(task.Pos):
	case task.Kind == playbook.Block:
		l.block(task, f.with(&task.Keywords))
	case isImport(task):
		l.tasks(l.imported(task, f))
	case task.Kind == playbook.ImportRole:
		if role, inner := l.importedRole(task, f); role != nil {
			l.runRole(role, inner)
		}
	case !l.selected(f.with(&task.Keywords)):
	case task.Kind == playbook.IncludeTasks, task.Kind == playbook.IncludeRole:
		l.include(task, f)
	case task.Kind == playbook.Meta:
		l.meta(task, f.with(&task.Keywords))
	case task.ActionTemplate != nil:
		l.templatedModule(task, f)
	case task.IsBroken():
		l.moduleTask(task, f.with(&task.Keywords))
	default:
		l.routedModule(task, f)
	}
}

// routedModule lowers a task with the module that its name stands for in that place.
func (l *lowerer) routedModule(task *playbook.Task, f frame) {
	inner := f.with(&task.Keywords)
	found := l.modules.Find(task.ActionName, l.modulesSearched(inner))
	if found.Module == nil && l.isPlainlyOnController(inner) {
		if pinned := l.pinnedModules().Find(task.ActionName, l.modulesSearched(inner)); pinned.Module != nil {
			found = pinned
		}
	}
	routed, problems := task.Routed(found)
	l.note(problems)
	if routed != task {
		inner = f.with(&routed.Keywords)
	}
	l.moduleTask(routed, inner)
}

// templatedModule lowers a task such as `action: "{{ ansible_pkg_mgr }} name=git"`.
func (l *lowerer) templatedModule(task *playbook.Task, f frame) {
	name, err := l.scope(f.withVars(&task.Keywords)).text(task.ActionTemplate, "the name of a module")
	if l.needsSecret(err) {
		run := l.newTaskRun(task, f.with(&task.Keywords))
		run.register(run.beforeRegister(), run.fail(err))
		return
	} else if err != nil {
		f.refused = extended(f.refused, &value.At(task.ActionPos, err).Diagnostic)
		l.moduleTask(task, f.with(&task.Keywords))
		return
	}
	l.routedModule(task.Using(name), f)
}

func (l *lowerer) onlyTags() []string {
	if len(l.Tags) == 0 {
		return []string{"all"}
	}
	return l.Tags
}

// selected reports whether --tags and --skip-tags let a task run.
func (l *lowerer) selected(f frame) bool {
	if f.handler {
		return true
	}
	var written []string
	if len(f.tags) > 0 {
		var err error
		written, err = l.scope(f).texts(f.tags, "a tag")
		l.report(diag.Pos{}, err)
	}
	tags := strings.FieldsFunc(strings.Join(written, ","), func(r rune) bool { return r == ',' })
	tags = lists.Map(tags, strings.TrimSpace)
	tagged := len(tags) > 0
	if !tagged {
		tags = []string{"untagged"}
	}
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	wanted := func(tag string) bool { return has(tag) || !has("never") && (tag == "all" || tag == "tagged" && tagged) }
	skipped := func(tag string) bool { return has(tag) || tag == "all" && !has("always") || tag == "tagged" && tagged }
	selected := (has("always") || slices.ContainsFunc(l.onlyTags(), wanted)) && !slices.ContainsFunc(l.SkipTags, skipped)
	l.optedIn = l.optedIn || selected && has("never") && !has("always")
	return selected
}
