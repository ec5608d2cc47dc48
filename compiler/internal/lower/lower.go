// Package lower evaluates a playbook for each host, as far as that can be done
// without the host, and leaves an ir.Program of what remains.
//
// It walks the plays in the order in which Ansible would run them. A known
// condition or loop is decided on the spot, so a dead branch is never looked at.
// An unknown one opens a region (flow.go), whose steps the node may never reach.
// That changes two things: a variable that is set there is afterwards a choice
// between its new and its old value (store.go), and an error that Ansible would
// raise there becomes a step that fails on the node.
//
// Hosts are lowered apart, and in parallel, in a [Round]. Four types hold the state, each
// with a shorter life than the one before, and a change belongs with the shortest that will do:
//
//	Playbook   all hosts       round.go
//	lowerer    one host        play, role, include, block, handler, meta; flow and store; batch, meeting, publish, remote
//	taskRun    one task        task, loop, call, keywords, judge, result, failure, notify; fallback, answer, found
//	                           controller, errand, replay, live; follow, download; delegate, once
//	scope      one evaluation  evaluate, magic, gathered, hostvars, files, template; secret, hide, credential; ask, made
//
// What needs no walk is elsewhere, behind an interface that this package implements: precedence
// in vars, the other hosts in fleet, rolec's own variables in settings, ssh in connection, declared
// secrets in declare. What a module does and is like is in package module, and none is named here.
package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/declare"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Input is a project, and the choices made on the command line.
type Input struct {
	// File is the playbook.
	Root, File project.Path
	Config     *config.Config
	Inventory  *inventory.Inventory
	Library    *playbook.Library
	// PinnedModules is Modules, but accepts one that only rolec.lock knows. That is enough to replay an answer.
	Modules, PinnedModules *finder.Finder
	ExtraVars              yaml.Vars
	// Plays, if set, stand in for the playbook's.
	Plays          []*playbook.Play
	Limit          string
	Tags, SkipTags []string
	// SideFiles are those that work on the controller has made, though it does not name them.
	SideFiles []string
	// LookupEnv serves the env lookup.
	LookupEnv func(name string) (string, bool)
	Secrets   *declare.Catalog
	Answers   answers.Source
	// HostsUnknown says that the inventory is not whole, so that the plays are only read.
	HostsUnknown bool
	// AllowUnprepared is as in compiler.Options.
	AllowUnprepared bool
	// Pins are those of downloads. Repins says that they are about to be made anew.
	Pins   lockfile.Pins
	Repins bool
	// Plan outlasts a reading of the project, as what it learns can make files private.
	Plan *controller.Plan
	// Key is that of a compiler.Comparison. SkipsPrivate says that no private file can differ between its sides.
	Key          secrecy.Key
	SkipsPrivate bool
	// Redact, Rollout and Group are as in compiler.Options.
	Redact, Rollout bool
	Group           string
	// CacheFrom is as in templar.Engine.
	CacheFrom int
	// Holds says that all programs will be in memory at once, so that maxText bounds their sum.
	// Keeps says that many will, so that it bounds the sum of what they have beyond usualText.
	Holds, Keeps bool
	// Progress, if set, is as in compiler.Options.
	Progress func(done, total int)
	// Watcher, if set, is shown the variables of the host that it names.
	Watcher *Watcher
}

// lowerer is the state of one host's walk through the playbook.
type lowerer struct {
	*Playbook
	flow
	store *vars.Store

	host     *inventory.Host
	machine  facts.Machine
	problems diag.List
	play     *playState
	// modules grows with the roles that the host includes.
	modules *finder.Search
	// now is the place in the playbook that the walk has reached.
	now fleet.Place
	// taskDepth is how much of now is the current task's place, and inventory the inventory there.
	taskDepth int
	inventory *fleet.Inventory
	// ended says that no later play runs.
	ended bool
	// gatheredForPlay says that some play has begun by gathering facts.
	gatheredForPlay bool
	// lostVariables is the error that was reported for an include_vars, or another task that sets unnamed variables.
	lostVariables error
	// templatedKeys holds the keys of mappings that look like templates, by their text.
	templatedKeys map[value.Value]*yaml.Node
	// work counts tasks and loop items, against maxWork, and textSize their bytes, against maxText.
	work, textSize int
	// repeats says that the round has counted this host already.
	repeats bool
	// draws counts the random numbers that the node is asked for.
	draws int
	// optedIn says that a task with the tag never was selected.
	optedIn bool
	live    []string
	// certificates are the places that have been declared.
	certificates []ir.CertificatePlace

	osRelease  osRelease
	falseTexts falseTexts

	findings
	asking
	exchanging
	recollection
	// lessons are those of earlier rounds, and news those of this one.
	lessons, news lessons
	// remedies says, for a task that could not fall back to Ansible's module, what that would take.
	remedies map[diag.Pos]string

	reading
	calls calls
	// public holds the variables that the host's roles declare with "no_log: false". It is replaced, and never changed.
	public   *[]string
	delivery settings.Delivery

	secrets      declare.Host
	offline      ir.Offline
	releases     []ir.Release
	link         *fleet.Link
	startedRoles []*playbook.Role
	handlerUses  map[ir.HandlerID]int
}

// newLowerer starts a walk. host is nil for what is rendered before any is chosen.
func (p *Playbook) newLowerer(host *inventory.Host) *lowerer {
	return &lowerer{
		Playbook:      p,
		host:          host,
		modules:       p.search,
		store:         vars.NewStore(),
		inventory:     p.fleet.InventoryAt(nil),
		link:          p.fleet.Link(host),
		secrets:       declare.Host{Catalog: p.Secrets},
		osRelease:     osRelease{},
		handlerUses:   map[ir.HandlerID]int{},
		templatedKeys: map[value.Value]*yaml.Node{},
		public:        new([]string),
		findings:      findings{readInPasses: map[string]bool{}},
		recollection:  newRecollection(),
		news:          newLessons(),
		remedies:      map[diag.Pos]string{},
	}
}

// lowerHost gives no program if the host's settings are wrong.
func (l *lowerer) lowerHost() *ir.Program {
	program := &ir.Program{}
	if !l.describeHost(program) {
		return nil
	}
	described := l.inventory
	for _, play := range l.fleet.Plays {
		if play.Has(l.host) && !l.ended {
			program.Plays = append(program.Plays, l.lowerPlay(play))
			l.checkSettingsStay(described)
		}
	}
	l.noteProbesBesideTasks(program)
	l.showUnshown(program)
	l.learnUndefined(program)
	l.fillGuards()
	program.Expected = l.expectation()
	program.Redacted = l.Redact || l.redacted
	program.Unprepared = l.unanswered || slices.ContainsFunc(slices.Concat(l.askedOfPlays, l.requests), answers.Asked.IsDue)
	for _, problem := range l.secrets.ChooseDelivery(program, l.delivery) {
		l.report(problem.Pos, problem)
	}
	program.Trust = l.secrets.Trust(program)
	finishRedacting(program)
	l.describeOwnership(program)
	program.Certificates = l.certificates
	program.Declared, program.Offline, program.Releases = l.secrets.Declared, l.offline, l.releases
	return program
}

// report records an error that stops the build, at pos unless it has a place.
func (l *lowerer) report(pos diag.Pos, err error) {
	if l.needsSecret(err) && l.awaitsAnswer() {
		return // One notice covers all that is not prepared.
	} else if l.needsSecret(err) {
		err = leftOut(value.At(pos, err).Pos, l.read)
	}
	var found diag.List
	found.Add(l.noteLacking(err))
	for _, problem := range found {
		own := *problem
		if !own.Pos.IsValid() {
			own.Pos = pos
		}
		l.noteQuotable(&own)
		if l.host != nil {
			own.Hosts = []string{l.host.Name}
		}
		l.problems = append(l.problems, &own)
	}
}

// note records the problems of a file, which are the same for every host, and
// returns whether the file can be used.
func (l *lowerer) note(problems diag.List) bool {
	for _, problem := range problems {
		own := *problem
		l.noteQuotable(&own) // Its name may come from one.
		l.problems = append(l.problems, &own)
	}
	return !problems.HasErrors()
}
