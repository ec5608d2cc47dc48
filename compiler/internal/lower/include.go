package lower

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// isImport reports whether a task stands for the tasks of a file, whatever the host.
func isImport(task *playbook.Task) bool {
	return task.Kind == playbook.ImportTasks || task.Kind == playbook.IncludeTasks && task.Legacy && task.Loop == nil && !isTemplate(task.Arg("file"))
}

// imported returns the tasks that an import stands for, and the frame for them.
func (l *lowerer) imported(task *playbook.Task, f frame) ([]*playbook.Task, frame) {
	f = f.with(&task.Keywords)
	node := task.Arg("file")
	name, err := l.staticScope(f).picking().text(node, "the name of a file of tasks")
	if value.IsRaised(err) {
		err = value.At(node.Pos, err).WithHint("an import sees no inventory variables and no facts: use include_tasks")
	}
	var file project.Path
	if err == nil {
		file, err = l.scope(f).findTasks(name, false)
	}
	if err == nil && slices.Contains(f.files, file) && !f.dynamic {
		err = diag.Errorf(node.Pos, "%s imports itself", file).WithHint("use include_tasks, with a when that ends the repetition")
	}
	l.report(node.Pos, err)
	if err != nil {
		return nil, f
	}
	f.includedAs = name
	return l.readTasks(file, node.Pos, f)
}

func (l *lowerer) readTasks(file project.Path, pos diag.Pos, f frame) ([]*playbook.Task, frame) {
	if file.IsDir() {
		l.report(pos, diag.Errorf(pos, "%s is a folder, not a file of tasks", file).WithHint("name a file in it"))
		return nil, f
	} else if !l.mayDescend(pos, f) {
		return nil, f
	}
	tasks, problems := l.Library.Tasks(file)
	l.noteUnder(f, problems)
	return tasks, f.inFile(file)
}

// findTasks looks where Ansible does. That is not always beside the file that
// names it first: in a role, an include prefers the top of tasks/.
func (s *scope) findTasks(name string, dynamic bool) (project.Path, error) {
	below := path.Dir(s.includedAs)
	dirs := []project.Path{s.play.Dir.Join(below), s.play.Dir}
	if s.role != nil {
		top := s.role.Dir.Join("tasks")
		if s.handler {
			top = s.role.Dir.Join("handlers")
		}
		dirs = []project.Path{top, s.play.Dir.Join("tasks"), s.role.Dir, s.play.Dir}
		if !dynamic && below != "." {
			dirs = []project.Path{top.Join(below), s.play.Dir.Join("tasks"), s.play.Dir}
		} else if s.handler {
			dirs = slices.Insert(dirs, 1, s.role.Dir.Join("tasks"))
		}
	}
	for _, file := range slices.Backward(s.files) {
		dirs = append(dirs, file.Dir())
	}
	if s.role != nil {
		dirs = append(dirs, s.role.Dir.Join("tasks"), s.role.Dir)
	}
	file, err := s.findIn(dirs, strings.TrimSpace(name))
	if err != nil {
		return file, err
	}
	return file, s.checkPrepared(file)
}

// scanImports finds the roles that tasks import. Their variables and handlers
// belong to the whole play, even before the import.
func (l *lowerer) scanImports(tasks []*playbook.Task, f frame) {
	for _, task := range tasks {
		switch {
		case task.Kind == playbook.Block:
			l.scanImports(slices.Concat(task.Block, task.Rescue, task.Always), f.with(&task.Keywords))
		case isImport(task) && l.spend(task.Pos):
			l.scanImports(l.imported(task, f))
		case task.Kind == playbook.ImportRole:
			if role, inner := l.importedRole(task, f); role != nil {
				l.admit(role, task, inner)
			}
		}
	}
}

func (l *lowerer) scanRole(role *activeRole, f frame) {
	visitRole(role, f, func(role *activeRole, f frame) { l.scanImports(l.roleTasks(role, "tasks", f)) })
}

// admit adds the handlers of a role that a task names to the play, and its variables if it is public.
// Those of the roles that it imports come first.
func (l *lowerer) admit(role *activeRole, task *playbook.Task, f frame) {
	l.scanRole(role, f)
	public, err := l.scope(f).boolean(task.Arg("public"), task.Kind == playbook.ImportRole && !l.Config.PrivateRoles)
	l.report(task.Pos, err)
	if public {
		l.publish(role)
	}
	l.play.roles, l.play.roleNames = append(l.play.roles, role), nil
	l.addRoleHandlers(role, f)
}

func (l *lowerer) importedRole(task *playbook.Task, f frame) (*activeRole, frame) {
	f = f.with(&task.Keywords)
	s := l.staticScope(f)
	name, err := s.picking().text(roleNameOf(task), "the name of a role")
	l.report(task.Pos, err)
	if err != nil {
		return nil, f
	}
	role := s.namedRole(name, task)
	if !f.dynamic {
		l.loadedEarly(role)
	}
	return role, f
}

func roleNameOf(task *playbook.Task) *yaml.Node { return cmp.Or(task.Arg("name"), task.Arg("role")) }

// namedRole opens the role that an include_role or import_role names.
func (s *scope) namedRole(name string, task *playbook.Task) *activeRole {
	if !s.mayDescend(task.Pos, *s.frame) {
		return nil
	}
	options := roleOptions{included: true, from: map[string]*yaml.Node{}, given: []vars.Layer{{Nodes: task.Vars}, {Values: s.locals}}}
	for _, folder := range []string{"tasks", "vars", "defaults", "handlers"} {
		node := task.Arg(folder + "_from")
		file, err := s.picking().text(node, folder+"_from")
		s.report(task.Pos, err)
		if err != nil {
			return nil
		} else if file != "" {
			options.from[folder] = yaml.FromText(file, node.Pos)
		}
	}
	repeats, err := s.boolean(task.Arg("allow_duplicates"), true)
	s.report(task.Pos, err)
	checks, err := s.boolean(task.Arg("rolespec_validate"), true)
	s.report(task.Pos, err)
	options.repeats, options.skipsSpecs = repeats, !checks
	return s.openRole(name, &playbook.RoleUse{Name: roleNameOf(task)}, s.role, options, *s.frame)
}

// include lowers an include_tasks or include_role. Its own keywords decide
// whether it happens, and only those around it pass to the tasks inside.
func (l *lowerer) include(task *playbook.Task, outer frame) {
	run := l.newTaskRun(task, outer.with(&task.Keywords))
	outer.dynamic, outer.includeTags = true, extended(outer.includeTags, task.Tags...)
	outer = outer.withVars(&task.Keywords)
	run.perform = func(s *scope) value.Value {
		defer func(before *fleet.Inventory) { run.inventory = before }(run.inventory) // Ansible settles every item of the loop before any of their tasks.
		inner := outer.with(s.applied(task))
		noLog := run.hides == secrecy.NoLog
		inner.params = extended(inner.params,
			vars.Layer{Nodes: task.Vars, NoLog: noLog}, vars.Layer{Values: s.locals, Marks: s.itemMarks, NoLog: noLog})
		node := task.Arg("file")
		if task.Kind == playbook.IncludeRole {
			node = roleNameOf(task)
		}
		run.cases(s.picking().evaluate(node), func(v value.Value) value.Value {
			name, err := value.KnownText(v, "the name of what is included")
			run.inInclusion(name, isTemplate(node) || task.Loop != nil, func() {
				if err != nil {
					run.failEarly(value.At(node.Pos, err))
				} else if task.Kind == playbook.IncludeRole {
					if role := s.namedRole(name, run.task); role != nil {
						run.admit(role, run.task, inner)
						run.runRole(role, inner)
					}
				} else if err := run.includeTasks(name, s, inner); err != nil {
					run.fail(value.At(node.Pos, err))
				}
			})
			return nil
		})
		return value.NewDict().With("changed", value.Bool(false))
	}
	run.includeOnce(outer, func() {
		reached := run.beforeRegister()
		run.register(reached, run.items())
	})
}

func (r *taskRun) includeTasks(name string, s *scope, inner frame) error {
	file, err := s.findTasks(name, true)
	if err != nil {
		return err
	}
	inner.includedAs = name
	tasks, inner := r.readTasks(file, r.task.Pos, inner)
	r.scanImports(tasks, inner)
	r.tasks(tasks, inner)
	return nil
}
