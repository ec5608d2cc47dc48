package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Playbook is a playbook that is read and has its hosts, and all that their walks share.
// But for its budget and its caches, it changes only between rounds.
type Playbook struct {
	Input
	fleet  *fleet.Fleet
	engine *templar.Engine
	// plugins are those that were known when the playbook was read.
	plugins *plugins
	// askedOfPlays is what reading the plays and choosing their hosts has asked for.
	askedOfPlays []answers.Asked
	// search has the modules in the folders that were known then, which loaded counts.
	search *finder.Search
	loaded int
	// roleAlone says that the plays were made for a role, and come from no file.
	roleAlone bool
	// defaultKeywords stand around every play.
	defaultKeywords playbook.Keywords
	// extra is ExtraVars as layers.
	extra  []vars.Layer
	budget budget

	// These keep what noteDeclared finds in a role, secrecy.Find in a file, and secrecy.InCode in a template.
	publicOptions memo.Values[*yaml.Node, []string]
	spans         memo.Values[*diag.Source, []secrecy.Span]
	inCode        memo.Values[string, string]
	// sources keeps what sourcesAt finds in a round.
	sources *memo.Values[string, []string]

	// ofReading are the problems of the plays, and ofArranging adds those of choosing their hosts.
	ofReading, ofArranging diag.List
	// outcomes are those of the last round, and gaveUp says why no round will stand.
	outcomes []fleet.Outcome
	gaveUp   error
	// lessonsOf has each host's by its name, and news those of the last round by its place.
	lessonsOf map[string]lessons
	news      []lessons
	// asked has what each host has asked of the controller in the last round.
	asked []*asking
}

// Read reads the playbook, and gives each play its hosts.
func Read(input Input) *Playbook {
	p := &Playbook{
		Input:           input,
		lessonsOf:       map[string]lessons{},
		sources:         new(memo.Values[string, []string]),
		roleAlone:       input.Plays != nil,
		defaultKeywords: input.Library.Defaults(),
		extra:           []vars.Layer{{Nodes: input.ExtraVars}},
	}
	p.usePlugins()
	var err error
	if p.HostsUnknown {
		p.Group = ""
	}
	p.fleet, err = fleet.New(fleet.Selection{Inventory: p.Inventory, Limit: p.Limit, Root: p.Root, Group: p.Group, ExtraVars: p.ExtraVars})
	if err != nil {
		p.ofArranging.Add(err)
		return p
	}
	if p.Plays == nil {
		l := p.newLowerer(nil) // Imports are rendered before any host is chosen.
		p.Plays, p.ofReading = p.Library.Plays(p.File, func(name *yaml.Node, dir project.Path, given yaml.Vars) (string, error) {
			l.play = newPlayState(&fleet.Play{Play: &playbook.Play{Dir: dir}})
			return l.scope(frame{vars: []vars.Layer{{Nodes: given}}}).text(name, "the name of a playbook")
		})
		p.askedOfPlays = l.requests
	}
	if p.hasNewPlugins() {
		p.usePlugins()
	}
	loaded := p.Library.Loaded()
	p.search, p.loaded = p.Modules.Search(p.Library.Dir, loaded), len(loaded)
	p.arrange()
	return p
}

func (p *Playbook) arrange() {
	l := p.newLowerer(nil)
	l.problems = slices.Clone(p.ofReading)
	if len(p.Plays) > 0 && !p.HostsUnknown {
		p.fleet.Arrange(p.Plays, playReader{l})
	}
	p.ofArranging, p.askedOfPlays = l.problems, append(p.askedOfPlays, l.requests...)
}

// playReader is a walk with no host, as package fleet sees it.
type playReader struct{ l *lowerer }

func (r playReader) Report(pos diag.Pos, err error) { r.l.report(pos, err) }

// IsInDoubt implements fleet.PlayReader.
func (r playReader) IsInDoubt() bool {
	isLacking := func(asked answers.Asked) bool { return asked.State != answers.Current }
	return r.l.problems.HasErrors() || slices.ContainsFunc(r.l.requests, isLacking)
}

func (r playReader) Patterns(play *fleet.Play, inv *fleet.Inventory) ([]string, bool) {
	l := r.l
	l.play, l.inventory = newPlayState(play), inv
	l.readVarsFiles(l.playFrame(), func(diag.Pos, error) {}) // A file whose name depends on the host cannot name hosts.
	patterns, err := l.scope(l.playFrame()).picking().texts([]*yaml.Node{play.Hosts}, "a play's hosts")
	if l.report(play.Hosts.Pos, err); l.needsSecret(err) && l.awaitsAnswer() {
		l.problems.Add(diag.Noticef(play.Hosts.Pos, "this play is left out, as its hosts are not known"))
	}
	return patterns, err == nil
}

func (r playReader) Order() string {
	l := r.l
	l.read = marks.Set{}
	order, err := l.scope(l.playFrame()).text(l.play.Order, "a play's order")
	l.report(l.play.Pos, err)
	return order
}

// LearnFromHosts shows each host what the others did in the last round. It
// reports whether that was news to any, so that another round is needed.
func (p *Playbook) LearnFromHosts() bool {
	if len(p.outcomes) == 0 || p.budget.exceeded.Load() {
		return false
	}
	links := lists.Map(p.outcomes, func(outcome fleet.Outcome) *fleet.Link { return outcome.Link })
	var news fleet.News
	news, p.gaveUp = p.fleet.Learn(links)
	if news == fleet.NewInventory {
		p.arrange()
	}
	return news != fleet.NoNews
}

// FoundPlugins reports whether a role has turned out to have a plugin or module of its own.
// That counts in the tasks before the role too, so the playbook must be read again.
func (p *Playbook) FoundPlugins() bool {
	return p.hasNewPlugins() || p.search != nil && len(p.Library.Loaded()) > p.loaded
}

// Failed reports whether the last round was given up, so that its programs are void.
func (p *Playbook) Failed() bool { return p.gaveUp != nil || p.budget.exceeded.Load() }

// Problems returns those of the playbook and of the last round.
func (p *Playbook) Problems() diag.List {
	problems := slices.Clone(p.ofArranging)
	if p.gaveUp != nil {
		problems.Add(p.gaveUp)
	} else if len(p.outcomes) > 0 {
		problems = append(problems, p.fleet.Problems(p.outcomes, p.budget.exceeded.Load())...)
		problems = append(problems, p.overwrites()...)
	}
	return problems
}
