package lower

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// activeRole is one use of a role.
type activeRole struct {
	*playbook.Role
	use *playbook.RoleUse
	// name is as the playbook writes it, which may be a path, after any collection.
	name string
	// parent is the role that depends on it or includes it.
	parent       *activeRole
	dependencies []*activeRole
	roleOptions
	own vars.Role
	// layers are those that its tasks see.
	layers *vars.Stack
	// slot keeps what roleSlot gives.
	slot vars.Slot
	// ended holds once "meta: end_role" has ended it. iteration is that of the
	// run-time loop that it started in, if any.
	ended     ir.Expr
	iteration *[]ir.Step
}

// roleOptions are what include_role and import_role can change.
type roleOptions struct {
	included, repeats, skipsSpecs bool
	// from maps a folder, such as "tasks", to the file to read there in place of main.
	from map[string]*yaml.Node
	// given holds the task's vars and loop item, which tell one use from another.
	given []vars.Layer
}

// useRole reads an entry of a play's roles or of a role's dependencies.
func (l *lowerer) useRole(use *playbook.RoleUse, parent *activeRole, f frame) (role *activeRole) {
	l.apart(func() {
		name, err := l.staticScope(f).picking().text(use.Name, "the name of a role")
		l.report(use.Name.Pos, err)
		if err == nil {
			role = l.openRole(name, use, parent, roleOptions{}, f)
		}
		if parent == nil {
			l.loadedEarly(role)
		}
	})
	return role
}

func (l *lowerer) openRole(name string, use *playbook.RoleUse, parent *activeRole, options roleOptions, f frame) *activeRole {
	from := playbook.Search{PlaybookDir: l.play.Dir, Collections: l.searched(f)}
	if parent != nil {
		// The list in a role's meta serves its tasks, and not its dependencies.
		from.Parent = parent.Role
		if !options.included {
			from.Collections = strings.Fields(cmp.Or(parent.Collection, l.play.Collection))
		}
	}
	found, problems := l.Library.Role(name, use.Name.Pos, from)
	l.note(problems)
	if found == nil || !l.spend(use.Name.Pos) {
		return nil
	}
	role := &activeRole{Role: found, use: use, name: name, parent: parent, roleOptions: options, ended: ir.Truth(false), iteration: l.iteration}
	if found.Collection != "" || found.ByPath || l.roleAlone { // No playbook names a role that is checked alone.
		role.name = found.FullName()
	}
	if cycle := role.cycle(); cycle != nil {
		l.note(diag.List{diag.Errorf(use.Name.Pos, "roles depend on each other in a circle: %s", strings.Join(cycle, " -> ")).
			WithHint("remove one of these dependencies from meta/main.yml")})
		return nil
	}
	if found.Collection == "" {
		l.modules = l.modules.With(found.Dir)
	}
	l.noteDeclared(role)
	role.own = vars.Role{Defaults: l.roleVars(role, "defaults"), Vars: l.roleVars(role, "vars"), UseVars: use.Vars, Params: use.Params}
	for _, dependency := range found.Dependencies {
		if opened := l.useRole(dependency, role, f); opened != nil {
			role.dependencies = append(role.dependencies, opened)
		}
	}
	role.stackLayers()
	return role
}

// searched lists the collections in which a short name of a role or a module is looked for.
func (l *lowerer) searched(f frame) []string {
	if own := l.play.Collection; own != "" && (f.role == nil || f.role.Collection == "") && !slices.Contains(f.collections, own) {
		return append([]string{own}, f.collections...)
	}
	return f.collections
}

func (r *activeRole) shortName() string {
	if r.Collection != "" {
		return r.Name
	}
	return r.name
}

// cycle returns the dependencies that lead from the role back to itself, if any do.
func (r *activeRole) cycle() []string {
	names := []string{r.Name}
	for link := r; link.parent != nil && !link.included; link = link.parent {
		names = slices.Insert(names, 0, link.parent.Name)
		if link.parent.Role == r.Role {
			return names
		}
	}
	return nil
}

// entry returns the name of the file to read in a folder, and whether it was asked for.
func (r *activeRole) entry(folder string) (string, bool) {
	if node := r.from[folder]; node != nil {
		return node.Raw, true
	}
	return "main", false
}

func (l *lowerer) roleVars(role *activeRole, folder string) yaml.Vars {
	name, asked := role.entry(folder)
	vars, problems := l.Library.YAML.VarsNamed(role.Dir.Join(folder), name)
	if _, exists := role.File(folder, name); l.note(problems) && asked && vars == nil && !exists {
		l.missingRoleFile(role, folder)
	}
	l.noteSealed(vars)
	return vars
}

// roleTasks returns the role's tasks or handlers, and the frame for them.
func (l *lowerer) roleTasks(role *activeRole, folder string, f frame) ([]*playbook.Task, frame) {
	name, asked := role.entry(folder)
	file, exists := role.File(folder, name)
	f.role, f.includedAs, f.collections = role, "", role.Searched
	if !exists {
		if asked {
			l.missingRoleFile(role, folder)
		}
		return nil, f
	}
	tasks, problems := l.Library.Tasks(file)
	l.noteUnder(f, problems)
	return tasks, f.inFile(file)
}

func (l *lowerer) missingRoleFile(role *activeRole, folder string) {
	name, _ := role.entry(folder)
	file, _ := role.File(folder, name)
	l.report(diag.Pos{}, diag.Errorf(role.from[folder].Pos, "the role %s has no %s/%s", role.Name, folder, name).
		WithHint("%s", playbook.NearestFile(file, "check the name")))
}

func (r *activeRole) stackLayers() {
	var parents []vars.Role
	for link := r.parent; link != nil; link = link.parent {
		parents = slices.Insert(parents, 0, link.own)
	}
	dependencies := lists.Map(dependenciesOf([]*activeRole{r}), func(dependency *activeRole) vars.Role { return dependency.own })
	r.layers = r.own.Layers(parents, dependencies, r.given)
}

// dependenciesOf lists what roles depend on, at any depth, in running order.
func dependenciesOf(roles []*activeRole) []*activeRole {
	var all []*activeRole
	for _, role := range roles {
		for _, dependency := range role.dependencies {
			all = append(all, dependency.withDependencies()...)
		}
	}
	return all
}

func (r *activeRole) withDependencies() []*activeRole {
	return append(dependenciesOf([]*activeRole{r}), r)
}

// publish shows a role's defaults and vars to the whole play.
func (l *lowerer) publish(role *activeRole) {
	for _, part := range role.withDependencies() {
		l.play.layers = l.play.layers.WithPublic(part.own)
	}
}

// visitRole calls visit for each of the role's dependencies and then for the
// role, with the keywords that apply to each.
func visitRole(role *activeRole, f frame, visit func(*activeRole, frame)) {
	f = f.withoutVars(role.use.Keywords)
	for _, dependency := range role.dependencies {
		visitRole(dependency, f, visit)
	}
	f.role = role
	visit(role, f)
}

// runRole lowers a role after its dependencies. As in Ansible, one that has
// already run a task in this play, with the same parameters, does not run again.
func (l *lowerer) runRole(role *activeRole, f frame) {
	index, start := 0, len(*l.out)
	visitRole(role, f, func(role *activeRole, f frame) {
		index++
		l.at(index, func() {
			ran := ir.Expr(ir.Truth(false))
			for _, run := range l.store.Bindings(l.roleSlot(role)) {
				ran = ir.Or(ran, run.When)
			}
			if role.repeats || role.AllowDuplicates && !role.included {
				ran = ir.Truth(false)
			}
			l.branch(ran, value.Source{}, nothing, func() value.Value {
				l.at(0, func() { l.apart(func() { l.checkArguments(role, f) }) })
				l.apart(func() { l.declareSecrets(role, f) })
				l.apart(func() { l.declareLive(role, f) })
				l.declareCertificates(role, f)
				l.apart(func() { l.declareNeeds(role, f) })
				l.apart(func() { l.declareReleases(role, f) })
				tasks, inner := l.roleTasks(role, "tasks", f)
				l.at(1, func() { l.tasks(tasks, inner) })
				l.watch(l.scope(f))
				return nil
			})
		})
	})
	l.markSkipsBoot(role.use.Vars, (*l.out)[start:])
}

// markRun notes that a task of the role has run, if the node gets here.
func (l *lowerer) markRun(f frame) {
	role := f.role
	if role == nil || f.handler {
		return
	}
	l.checkRoleOrder(role)
	at := l.roleSlot(role)
	if runs := l.store.Bindings(at); len(runs) == 0 || runs[0].When != ir.Truth(true) {
		l.bind(at, vars.Binding{When: l.reached(), Value: value.Bool(true)})
	}
}

// roleSlot is the same for the uses of a role that Ansible takes for one.
func (l *lowerer) roleSlot(role *activeRole) vars.Slot {
	if role.slot.Name != "" {
		return role.slot
	}
	var key strings.Builder
	fmt.Fprintln(&key, l.play.Number, role.Dir.Abs(), role.name, role.included)
	write := func(label string, nodes ...*yaml.Node) {
		for _, node := range nodes {
			text, _ := value.Repr(node.Plain())
			fmt.Fprintln(&key, label, text, vaultsIn(node))
		}
	}
	for i, vars := range []yaml.Vars{role.use.Params, role.use.Vars, role.from} {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			write(fmt.Sprint(i, name), vars[name])
		}
	}
	for _, given := range role.given {
		for _, name := range slices.Sorted(maps.Keys(given.Nodes)) {
			write("given "+name, given.Nodes[name])
		}
		for _, name := range slices.Sorted(maps.Keys(given.Values)) {
			text, _ := value.Repr(value.WithPlaceholders(given.Values[name]))
			fmt.Fprintln(&key, "given", name, text)
		}
	}
	write("when", role.use.When...)
	write("tags", role.use.Tags...)
	role.slot = vars.Slot{Level: vars.Internal, Name: key.String()}
	return role.slot
}

// checkArguments holds the role's variables against its meta/argument_specs.yml.
func (l *lowerer) checkArguments(role *activeRole, f frame) {
	entry, _ := role.entry("tasks")
	spec := role.Specs.Get(entry)
	if spec == nil || role.skipsSpecs {
		return
	}
	s := l.scope(f)
	pos := role.use.Name.Pos
	use := argspec.Role{Name: role.Name, Pos: pos, Variable: s.variableOrSealed, Definition: s.definition, Render: s.evaluate}
	problems := lists.Map(argspec.Options(spec), func(option yaml.Pair) error { return argspec.Check(option, use) })
	if err := errors.Join(problems...); err != nil {
		// Ansible checks in a task, which a condition can skip and a rescue can catch.
		name := yaml.FromValue(value.String(argspec.TaskName(entry, spec)), pos)
		check := l.newTaskRun(&playbook.Task{Pos: pos, Name: name, Action: playbook.Action{Kind: playbook.Meta, ActionName: argspec.Action, ActionPos: pos}}, f)
		check.frame.refused = nil
		check.perform = func(*scope) value.Value { return check.fail(err) }
		if !value.IsRaised(err) || !check.mayBeOverridden(s, err) {
			check.item(s)
		}
	}
}
