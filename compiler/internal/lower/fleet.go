package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/base/wording"
)

// fleet is what all hosts share. But for its budget and caches, it changes only between rounds.
type fleet struct {
	Input
	engine *templar.Engine
	// overrides are those that were known when the fleet was made.
	overrides templar.Overrides
	// roleAlone says that the plays were made for a role, and come from no playbook.
	roleAlone bool
	// defaultKeywords stand around every play.
	defaultKeywords playbook.Keywords
	// These keep what noteDeclared finds in a role, secrecy.Find in a file, and secrecy.InCode in a template.
	publicOptions memo.Values[*yaml.Node, []string]
	spans         memo.Values[*diag.Source, []secrecy.Span]
	inCode        memo.Values[string, string]
	// extra is ExtraVars as layers.
	extra []layer
	timeline
	plays []*sharedPlay
	hosts []*inventory.Host
	// member is set for a group's config, and its host is then the last of hosts.
	member    *anyMember
	hindsight *hindsight
	budget    budget
}

// sharedPlay is a play with its hosts.
type sharedPlay struct {
	*playbook.Play
	number  int
	hosts   []*inventory.Host
	members map[*inventory.Host]bool
	// positions gives each host's index in hosts.
	positions map[*inventory.Host]int
	// hostNames are in the inventory's order, and batchNames in the play's.
	hostNames, batchNames *value.List
	// unlimited counts its hosts with those that the limit leaves out.
	unlimited int
}

// newFleet reads the playbook. The fleet has no plays if there are none to compile.
func newFleet(input Input) (*fleet, diag.List) {
	f := &fleet{Input: input, engine: templar.New(), defaultKeywords: input.Library.Defaults(), roleAlone: input.Plays != nil}
	if f.overrides = f.overridesSoFar(); len(f.overrides) > 0 {
		f.engine.Refuse(f.overrides)
	}
	f.engine.CacheFrom(f.CacheFrom)
	f.extra = []layer{{origin: "extra vars", nodes: f.ExtraVars}}
	// Imports are rendered before any host is chosen.
	l := &lowerer{fleet: f, stage: f.newStage(f.Inventory, nil)}
	if f.Group != "" {
		if f.member = l.chooseMember(); f.member == nil {
			f.Plays = nil
			return f, l.problems
		}
	}
	if f.Plays == nil {
		f.Plays, l.problems = f.Library.Plays(f.Playbook, func(name *yaml.Node, dir project.Path, vars yaml.Vars) (string, error) {
			l.play = newPlayState(&sharedPlay{Play: &playbook.Play{Dir: dir}})
			return l.scope(frame{vars: []layer{{nodes: vars}}}).text(name, "the name of a playbook")
		})
	}
	return f, l.problems
}

// arrange gives each play its hosts, given the changes that tasks make to the
// inventory. earlier are the problems of the playbook itself.
func (f *fleet) arrange(changes []change, earlier diag.List) diag.List {
	l := &lowerer{fleet: f, problems: slices.Concat(earlier, f.replay(changes))}
	f.plays, f.hosts = nil, nil
	limit, named, plays := l.limit(), map[*inventory.Host]bool{}, f.Plays
	for i, play := range plays {
		shared := &sharedPlay{Play: play, number: i + 1, members: map[*inventory.Host]bool{}}
		l.stage = f.stageAt(moment{shared.number})
		hosts, patterns := l.playHosts(shared)
		for _, host := range hosts {
			if shared.unlimited++; limit(host) {
				shared.hosts, shared.members[host], named[host] = append(shared.hosts, host), true, true
			}
		}
		shared.hostNames = namesOf(shared.hosts)
		f.listAddedHosts(shared)
		l.sortHosts(shared)
		if f.member != nil && patterns != nil {
			l.joinPlay(shared, patterns)
		}
		shared.positions = make(map[*inventory.Host]int, len(shared.hosts))
		for position, host := range shared.hosts {
			shared.positions[host] = position
		}
		f.plays = append(f.plays, shared)
	}
	for _, host := range slices.Concat(f.Inventory.Hosts(), f.lastStage().Hosts(), []*inventory.Host{f.Inventory.Host("localhost")}) {
		if named[host] {
			f.hosts, named[host] = append(f.hosts, host), false
		}
	}
	if m := f.member; m != nil {
		if slices.ContainsFunc(f.plays, func(play *sharedPlay) bool { return play.members[m.host] }) {
			f.hosts = append(f.hosts, m.peer, m.host)
		} else if f.plays = nil; !l.problems.HasErrors() {
			l.report(diag.Pos{}, diag.Errorf(plays[0].Hosts.Pos, "no play is for the whole group %s", f.Group).WithHint("name it, or a parent of it, in a play's hosts"))
		}
	} else if len(f.hosts) == 0 && !l.problems.HasErrors() {
		hint := "check the limit (-l) and each play's hosts"
		if len(f.Inventory.Hosts()) == 0 {
			hint = "there is no inventory, or it is empty: name one with -i, or with inventory in ansible.cfg"
		}
		l.report(diag.Pos{}, diag.Errorf(plays[0].Hosts.Pos, "no play has a host to compile for").WithHint("%s", hint))
	}
	return l.problems
}

func namesOf(hosts []*inventory.Host) *value.List {
	names := make([]value.Value, len(hosts))
	for i, host := range hosts {
		names[i] = value.String(host.Name)
	}
	return value.NewList(names...).Indexed()
}

// limit returns a test of whether -l selects a host, at the stage that is current then.
func (l *lowerer) limit() func(*inventory.Host) bool {
	everyone := func(*inventory.Host) bool { return true }
	if l.Limit == "" {
		return everyone
	}
	pos, patterns := (&diag.Source{Name: "<limit>", Text: l.Limit}).PosAt(0), []string{l.Limit}
	if name, inFile := strings.CutPrefix(l.Limit, "@"); inFile {
		source, err := l.Root.Join(name).Read()
		if l.report(pos, err); err != nil {
			return everyone
		}
		pos, patterns = source.PosAt(0), strings.Fields(source.Text)
	}
	l.stage = l.lastStage()
	l.match(pos, patterns...) // What names nothing even in the end is a mistake.
	selected := map[*stage]map[*inventory.Host]bool{}
	return func(host *inventory.Host) bool {
		if selected[l.stage] == nil {
			selected[l.stage] = map[*inventory.Host]bool{}
			hosts, _, _ := l.stage.Match(patterns...)
			for _, host := range hosts {
				selected[l.stage][host] = true
			}
		}
		return selected[l.stage][host]
	}
}

func (l *lowerer) match(pos diag.Pos, patterns ...string) []*inventory.Host {
	hosts, unmatched, err := l.stage.Match(patterns...)
	l.report(pos, err)
	for _, term := range unmatched {
		l.report(pos, diag.Warnf("unknown-host", pos, "no host or group is named %q", term).
			WithHint("%s", wording.Hint(term, l.stage.Names(), "add it to the inventory, if only as an empty group")))
	}
	return hosts
}

// playHosts returns a play's hosts, and the patterns that name them if those are valid.
func (l *lowerer) playHosts(play *sharedPlay) ([]*inventory.Host, []string) {
	l.play = newPlayState(play)
	l.readVarsFiles(l.playFrame(), func(diag.Pos, error) {}) // A file whose name depends on the host cannot name hosts.
	defer func() { l.read = marks{} }()
	patterns, err := l.scope(l.playFrame()).picking().texts([]*yaml.Node{play.Hosts}, "a play's hosts")
	if err != nil {
		l.report(play.Hosts.Pos, err)
		return nil, nil
	}
	before := len(l.problems)
	hosts := l.match(play.Hosts.Pos, patterns...)
	if l.problems[before:].HasErrors() {
		return hosts, nil
	}
	return hosts, patterns
}

// sortHosts applies the play's order.
func (l *lowerer) sortHosts(play *sharedPlay) {
	order, err := l.scope(l.playFrame()).text(play.Order, "a play's order")
	l.report(play.Pos, err)
	switch order {
	case "", "inventory", "reverse_inventory":
	case "sorted", "reverse_sorted":
		slices.SortFunc(play.hosts, func(a, b *inventory.Host) int { return strings.Compare(a.Name, b.Name) })
	default:
		l.report(play.Pos, diag.Errorf(play.Order.Pos, "rolec cannot put hosts in the order %q", order).
			WithHint("use inventory, reverse_inventory, sorted or reverse_sorted"))
	}
	if strings.HasPrefix(order, "reverse") {
		slices.Reverse(play.hosts)
	}
	play.batchNames = namesOf(play.hosts)
}
