package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// playState is one host's share of a play.
type playState struct {
	*fleet.Play
	name, connection string
	nameMarks        marks.Set
	// sealed holds the files of variables that were not opened, by their keys in yaml.Vars.
	sealed yaml.Vars
	layers *vars.Stack
	// roles lists the play's roles, and those that its tasks have named so far.
	roles []*activeRole
	// roleNames keeps ansible_role_names until roles changes.
	roleNames  *value.List
	hostLayers map[hostAt][]vars.Layer
	rollout    *ir.Rollout
	batch      batch
	batchNames *value.List
	handlerState
	// exits counts the places where the host may leave the play, and left says that it does.
	exits int
	left  bool
}

func newPlayState(play *fleet.Play) *playState {
	own := []vars.Layer{{Nodes: play.Vars, NoLog: isPrivate(play)}}
	for _, imported := range play.Imports { // The variables of an import_playbook override the play's own.
		own = append(own, vars.Layer{Nodes: imported.Vars})
	}
	return &playState{Play: play, layers: &vars.Stack{vars.PlayVars: own}, sealed: yaml.Vars{}, hostLayers: map[hostAt][]vars.Layer{}}
}

func (l *lowerer) playFrame() frame {
	f := frame{}.with(&l.defaultKeywords)
	for _, imported := range l.play.Imports {
		f = f.withoutVars(*imported)
	}
	f = f.withoutVars(l.play.Keywords)
	// A play that connects locally still means its hosts: that is how apply.sh runs.
	f.settings[playbook.Connection] = nil
	return f
}

func (l *lowerer) lowerPlay(play *fleet.Play) *ir.Play {
	l.play, l.now = newPlayState(play), fleet.Place{play.Number}
	l.inventory = l.fleet.InventoryAt(l.now)
	f := l.playFrame()
	s := l.scope(f)
	l.play.nameMarks = l.apart(func() { l.play.name = s.name(play.Name) })
	title := s.label(play.Name)
	l.play.connection, _ = s.text(play.Settings[playbook.Connection], "connection")
	forced, err := s.boolean(play.ForceHandlers, l.Config.ForceHandlers)
	l.report(play.Pos, err)

	l.enterBatch(f)

	before := l.flow
	steps := l.collect(func() {
		l.failIfDropped()
		roles := l.preparePlay(f)
		l.describeRollout(f)
		body := func() {
			l.at(0, func() { l.tasks(play.PreTasks, f) })
			l.at(1, func() { l.flush(false) })
			l.at(2, func() { l.playRoles(roles, f) })
			l.at(3, func() { l.tasks(play.Tasks, f) })
			l.at(4, func() { l.flush(false) })
			l.at(5, func() { l.tasks(play.PostTasks, f) })
			l.at(6, func() { l.flush(true) })
		}
		if forced {
			l.try(body, nil, func() { l.at(7, l.flushAfterFailure) })
		} else {
			body()
		}
	})
	l.inventory = l.fleet.InventoryAt(fleet.Place{play.Number + 1})
	l.watch(l.scope(f))
	s.checkSettingPlaces()
	l.ended = l.stopped && l.play.exits == 0
	if l.play.exits > 0 {
		l.flow = before
	}
	return &ir.Play{Number: play.Number, Name: title, Steps: append(l.sealedSteps(f), steps...), Rollout: l.play.rollout}
}

// at lowers one part of the current place in the playbook.
func (l *lowerer) at(index int, lower func()) {
	if l.stopped {
		return
	}
	l.now = append(l.now, index)
	lower()
	l.now = l.now[:len(l.now)-1]
}

// preparePlay does what Ansible does before a play's first task. vars_files are
// read twice: they can name roles, and their own names can use roles' variables.
func (l *lowerer) preparePlay(f frame) []*activeRole {
	l.gatherFacts(f)
	l.readVarsFiles(f, func(diag.Pos, error) {})
	var roles []*activeRole
	for _, use := range l.play.Roles {
		if role := l.useRole(use, nil, f); role != nil {
			roles = append(roles, role)
			if !l.Config.PrivateRoles {
				l.publish(role)
			}
		}
	}
	l.play.roles, l.play.roleNames, roles = slices.Clone(roles), nil, l.ordered(roles)
	for _, role := range roles {
		l.addRoleHandlers(role, f)
	}
	l.addHandlers(l.play.Handlers, f)
	for _, role := range roles {
		l.scanRole(role, f)
	}
	// Ansible reads a play's lists in this order, which is not that in which they run.
	l.scanImports(slices.Concat(l.play.PreTasks, l.play.PostTasks, l.play.Tasks), f)
	l.readVarsFiles(f, l.report)
	return roles
}

func (l *lowerer) playRoles(roles []*activeRole, f frame) {
	for i, role := range roles {
		l.at(i, func() { l.runRole(role, f) })
	}
}

func (l *lowerer) gatherFacts(f frame) {
	if !l.wantsFacts(f) {
		return
	}
	setup := module.FactGatherer()
	task := &playbook.Task{
		Pos:    l.play.Pos,
		Name:   yaml.FromValue(value.String("Gather facts"), l.play.Pos),
		Action: playbook.Action{Kind: playbook.Module, Module: setup, ActionName: setup.Name, ActionPos: l.play.Pos},
	}
	if folder := l.play.FactPath; !folder.IsNull() {
		task.Args = []yaml.Pair{{Key: yaml.FromValue(value.String("fact_path"), folder.Pos), Value: folder}}
	}
	inner := frame{environment: f.environment, moduleDefaults: f.moduleDefaults, overridden: f.overridden}
	for _, setting := range []playbook.Setting{playbook.Become, playbook.BecomeUser} {
		inner.settings[setting] = f.settings[setting]
	}
	l.at(-1, func() {
		l.taskDepth = len(l.now)
		l.amongOthers(task, inner, func() { l.apart(func() { l.moduleTask(task, inner) }) })
	})
}

// readVarsFiles reads the play's vars_files afresh. An entry that is a list
// stands for the first of them that exists.
func (l *lowerer) readVarsFiles(f frame, fail func(diag.Pos, error)) {
	l.play.layers = l.play.layers.WithoutFiles()
	for _, entry := range l.play.VarsFiles {
		l.apart(func() {
			file, err := l.scope(f).varsFile(entry)
			fail(entry.Pos, err)
			l.play.layers = l.play.layers.WithFile(file)
		})
	}
}

// varsFile reads an entry of vars_files. One whose name is withheld is as a file that is sealed.
func (s *scope) varsFile(entry *yaml.Node) (yaml.Vars, error) {
	names, err := s.picking().texts([]*yaml.Node{entry}, "the name of a file of variables")
	if s.needsSecret(err) {
		return s.Library.YAML.Seal(s.standIn(entry.Raw), entry.Pos.String(), entry.Pos), nil
	} else if err != nil {
		return nil, err
	}
	err = value.Raise("this entry names no file").WithHint("remove it")
	for i, name := range names {
		find := s.Find
		if i == len(names)-1 {
			find = s.Need
		}
		file, missing := find("vars", name)
		err = missing
		if missing == nil && s.checkPrepared(file) != nil {
			return s.Library.YAML.Seal(s.standIn(entry.Raw), entry.Pos.String(), entry.Pos), nil
		} else if missing == nil {
			vars, problems := s.Library.YAML.Vars(file)
			s.note(problems)
			return vars, nil
		}
	}
	return nil, err
}

// label is name for reports, in which one that depends on a secret stays as written.
func (s *scope) label(node *yaml.Node) (text string) {
	if s.apart(func() { text = s.name(node) }).Any() {
		return asWritten(node)
	}
	return text
}

// plainName returns a name that is the same in any scope, as most are.
func plainName(node *yaml.Node) (name string, plain bool) {
	if node == nil {
		return "", true
	}
	text, isText := node.Value.(value.String)
	return strings.TrimSpace(string(text)), isText && isLiteral(node)
}

// name renders a name. Where it cannot be rendered it stays as written, as in Ansible.
func (s *scope) name(node *yaml.Node) string {
	text, err := s.text(node, "a name")
	if err != nil {
		text = secrecy.Masked(node.Raw)
	}
	return strings.TrimSpace(text)
}
