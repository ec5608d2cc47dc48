package lower

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/memo"
)

// group_by and add_host change the inventory, for all hosts and from the next task
// on. A round notes their changes. If those are news, the next round starts from
// them: it has a stage of the inventory for each such task, and its plays have the
// hosts that their patterns match by then.

// stage is the inventory as one task leaves it.
type stage struct {
	*inventory.Inventory
	// after is that task. It is nil for the inventory as it was read.
	after moment
	// groups gives the variable of that name, and memberGroups the same for a group's config.
	groups, memberGroups func() *value.Dict
	hostNames            func() []string
	// playHosts is ansible_play_hosts_all for the rest of that task's play.
	playHosts *value.List
	// versions has that of hostvars for the folder of each play, which has group_vars of its own.
	versions memo.Values[project.Path, *value.TableVersion]
}

// change is one call of group_by or add_host.
type change struct {
	inventory.Change
	at moment
	by *inventory.Host
}

// timeline is the inventory throughout the playbook.
type timeline struct {
	changes []change
	stages  []*stage
	// altered says, for each of a host's changes, whether it made a difference.
	altered map[*inventory.Host][]bool
}

func (f *fleet) newStage(inv *inventory.Inventory, after moment) *stage {
	st := &stage{Inventory: inv, after: after}
	st.groups = sync.OnceValue(func() *value.Dict {
		groups := value.NewDict()
		for _, group := range inv.Groups() {
			groups.With(group.Name, namesOf(group.Hosts()))
		}
		return groups
	})
	st.memberGroups = sync.OnceValue(func() *value.Dict { return f.member.groupsIn(inv) })
	st.hostNames = sync.OnceValue(inv.HostNames)
	return st
}

// replay makes the stages that come of some changes, up to the first that cannot be made.
func (f *fleet) replay(changes []change) diag.List {
	f.timeline = timeline{changes, []*stage{f.newStage(f.Inventory, nil)}, map[*inventory.Host][]bool{}}
	for len(changes) > 0 {
		var together []inventory.Change
		for len(together) < len(changes) && slices.Equal(changes[len(together)].at, changes[0].at) {
			together = append(together, changes[len(together)].Change)
		}
		inv, altered, problems := f.lastStage().Changed(together)
		if problems.HasErrors() {
			return problems
		}
		for i, made := range altered {
			f.altered[changes[i].by] = append(f.altered[changes[i].by], made)
		}
		f.stages, changes = append(f.stages, f.newStage(inv, changes[0].at)), changes[len(together):]
	}
	return nil
}

func (t *timeline) lastStage() *stage { return t.stages[len(t.stages)-1] }

// stageAt returns the inventory as the tasks before a moment leave it.
func (t *timeline) stageAt(now moment) *stage {
	changed := t.stages[1:]
	return t.stages[sort.Search(len(changed), func(i int) bool { return slices.Compare(changed[i].after, now) >= 0 })]
}

// listAddedHosts fills in playHosts for a play's stages. Ansible counts a host that
// add_host names among the play's from then on, though the play does not run on it.
func (t *timeline) listAddedHosts(play *sharedPlay) {
	names := play.hostNames
	listed := map[value.Value]bool{}
	for _, c := range t.changes {
		if c.at[0] != play.number {
			continue
		} else if len(listed) == 0 {
			for _, name := range names.Items() {
				listed[name] = true
			}
		}
		if name := value.String(c.Name); name != "" && !listed[name] {
			listed[name], names = true, value.NewList(append(names.Items(), name)...).Indexed()
		}
		t.stageAt(append(slices.Clip(c.at), 0)).playHosts = names
	}
}

// allPlayHosts returns the names in ansible_play_hosts_all.
func (l *lowerer) allPlayHosts() *value.List {
	if l.stage.isIn(l.play.sharedPlay) {
		return l.stage.playHosts
	}
	return l.play.hostNames
}

func (st *stage) isIn(play *sharedPlay) bool { return len(st.after) > 0 && st.after[0] == play.number }

// changesIn lists a round's changes in the order in which Ansible makes them.
func (f *fleet) changesIn(outcomes []hostOutcome) []change {
	var changes []change
	for _, outcome := range outcomes {
		changes = append(changes, outcome.trace.changes...)
	}
	position := func(c change) int { return f.plays[c.at[0]-1].positions[c.by] }
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(slices.Compare(a.at, b.at), position(a)-position(b)) })
	return changes
}

func sameChange(a, b change) bool {
	return a.by == b.by && slices.Equal(a.at, b.at) && a.Equal(b.Change)
}

// isController reports whether a host is only the machine that compiles, which gets no program.
func (f *fleet) isController(host *inventory.Host) bool {
	return host.Implicit && len(f.lastStage().Hosts()) > 0
}

// enter makes a stage the current one.
func (l *lowerer) enter(next *stage) {
	if l.stage != next {
		l.stage = next
		clear(l.play.inventory)
		l.layersChanged()
	}
}

// groupsVariable returns the variable groups.
func (s *scope) groupsVariable() value.Value {
	inThisPlay := func(st *stage) bool { return st.isIn(s.play.sharedPlay) }
	if s.play.inBatches() && slices.ContainsFunc(s.stages, inThisPlay) {
		return value.Invalid{Err: value.Refuse("groups is not known in a play that has both serial and group_by, as hosts do not boot in batches").
			WithHint("move group_by to an earlier play")}
	} else if s.member != nil && (s.host == nil || s.member.is(s.host)) {
		return s.stage.memberGroups()
	}
	return s.stage.groups()
}

func (p *sharedPlay) inBatches() bool { return !p.Serial.IsNull() && len(p.hosts) > 1 }

// checkInventoryChange refuses a group_by or an add_host whose effect is not the same on every run.
func (r *taskRun) checkInventoryChange() error {
	switch task := r.task; {
	case r.optional:
		return diag.Errorf(task.ActionPos, "only the node would know whether it reaches this %s task, but the inventory is settled when compiling", task.ActionName).
			WithHint("take it out of any handler, rescue or block with a rescue, and give it only conditions that are known when compiling")
	case len(task.FailedWhen)+len(task.Until) > 0:
		return diag.Errorf(task.ActionPos, "rolec does not support failed_when or until on %s", task.ActionName).WithHint("use when, or an assert task")
	case r.frame.settings[playbook.Notify] != nil:
		return diag.Errorf(task.ActionPos, "%s cannot notify: Ansible looks for handlers before it knows of this task's change", task.ActionName).
			WithHint("register the result, and notify from a task after it")
	case task.Module.FirstHostOnly && r.play.inBatches():
		return diag.Errorf(task.ActionPos, "under serial, %s runs once for each batch, but hosts do not boot in batches", task.ActionName).
			WithNote(r.play.Serial.Pos, "serial is set here").WithHint("move the task to a play without serial, and loop over the hosts")
	}
	return nil
}

// ChangeInventory implements module.Context.
func (c moduleContext) ChangeInventory(made inventory.Change) (altered bool, err error) {
	for _, name := range slices.Concat([]string{made.Name}, made.Groups, made.Parents) {
		c.doubtName("host or group", name, made.Pos, c.read.and(c.readAround))
	}
	if made.Name == "" {
		made.Member = c.host
	}
	known, index := c.altered[c.host], len(c.trace.changes)
	c.trace.changes = append(c.trace.changes, change{made, slices.Clone(c.now[:c.taskDepth]), c.host})
	return index >= len(known) || known[index], nil
}

// checkSettingsStay refuses one of rolec's settings that a host gains after it was described.
func (l *lowerer) checkSettingsStay(described *stage) {
	current := l.stage
	if current == described {
		return
	}
	winners := func(st *stage) (places []diag.Pos) {
		l.enter(st)
		for _, name := range settingVariables {
			places = append(places, l.scope(frame{}).of(l.host).definition(name))
		}
		return places
	}
	before := winners(described)
	for i, pos := range winners(current) {
		if pos != before[i] {
			l.report(pos, diag.Errorf(pos, "%s describes a host, so group_by and add_host cannot change it once the host is in a play", settingVariables[i]).
				WithHint("set it for the host, or for a group that the inventory puts it in"))
		}
	}
}
