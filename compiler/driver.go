package compiler

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/pass"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
	"github.com/rolec/rolec/internal/shared/walk"
)

// compileInStep is the one loop of the compiler: compile, see what that needed, fulfil it, and compile again.
// A project stands once a round needs nothing that it did not have, and the results once all do.
func compileInStep[T any](projects []*compilation, use func([]Compiled) T) (results []T) {
	isOpen := func(c *compilation) bool { return c.playbook != nil && !c.stands }
	for slices.ContainsFunc(projects, isOpen) {
		results = round(projects, use)
		for _, c := range projects {
			if isOpen(c) && fulfil(c) {
				settle(c)
			} else {
				c.stands = true
			}
		}
	}
	if slices.ContainsFunc(projects, func(c *compilation) bool { return c.playbook == nil || c.playbook.Failed() || len(c.secretNames()) > 0 }) {
		return nil
	}
	return results
}

// compile is compileInStep for one project.
func compile[T any](options Options, use func(*ir.Program) T) ([]T, *compilation) {
	c := start(options)
	return compileInStep([]*compilation{c}, func(host []Compiled) T { return use(host[0].Program) }), c
}

// fulfil has a function for each kind of need. One reports whether the last round lacked
// anything of its kind, and if so has made the compilation ready for another. Each must see to it
// that this ends. A kind is looked at only once those before it are settled, so the
// last, which alone can write, never acts on programs that are yet to change.
func fulfil(c *compilation) (again bool) {
	if again := vaultKeys(c); again || c.HostsUnknown {
		return again
	}
	return ofLowering(c) || laterDeclarations(c) || outside(c)
}

// ofLowering is fulfil for the kinds that lowering alone shows.
func ofLowering(c *compilation) bool {
	return otherHosts(c) || rolePlugins(c) || realModules(c) || controllerWork(c)
}

// settle takes the many rounds that work on the controller needs without the targets and, if it can, the passes, which cost most.
func settle(c *compilation) {
	for again := true; again && c.playbook != nil && c.Plan.HasWork(); {
		c.playbook.NewRound().LowerAll(func(_ int, program *ir.Program) {
			// What hosts read of each other depends on the passes, and must be as in a whole round, or neither kind ever stands.
			if c.options.watcher == nil && walk.Any(walk.Plays(program), func(ir.Exchange) bool { return true }) {
				pass.Run(program)
			}
		})
		again = ofLowering(c)
	}
}

// otherHosts is for a host that reads what another sets, and for tasks that change the inventory.
func otherHosts(c *compilation) bool { return c.playbook.LearnFromHosts() }

// rolePlugins is for a role that replaces a filter which an earlier task has used.
func rolePlugins(c *compilation) bool {
	found := c.playbook.FoundPlugins()
	if found {
		c.playbook = lower.Read(c.Input)
	}
	return found
}

// realModules is for a task that reads a field or a fact which only one of Ansible's own modules can give.
func realModules(c *compilation) bool { return c.playbook.LearnOfModules() }

// controllerWork is for a task on the controller, of which only later tasks show whether the build needs it.
func controllerWork(c *compilation) bool {
	if c.playbook.LearnOfController() {
		return true
	}
	files, folders := c.playbook.MadeFiles()
	known := slices.Sorted(slices.Values(c.options.made.all()))
	isShown := func(name string) bool {
		_, isKnown := slices.BinarySearch(known, name)
		return !isKnown && c.Root.Join(name).IsInProject()
	}
	if !slices.ContainsFunc(slices.Concat(files, folders), isShown) {
		return false
	}
	// Some may have been read as public files.
	options := c.options
	options.made = madeFiles{c.Plan, lists.Distinct(slices.Concat(options.made.files, files)), lists.Distinct(slices.Concat(options.made.folders, folders))}
	*c = *start(options)
	return true
}

// madeFiles is what one reading of a project tells the next of its work on the controller.
type madeFiles struct {
	plan           *controller.Plan
	files, folders []string
}

func (m madeFiles) all() []string { return slices.Concat(m.files, m.folders) }

// laterDeclarations is for a task that reads a secret which only a later role, or another host, declares.
func laterDeclarations(c *compilation) bool {
	if c.playbook.Failed() {
		c.hosts = nil
	}
	wants := lists.Map(c.hosts, func(host hostReport) secrets.Wants { return host.wants })
	c.declared, c.conflicts = secrets.Merge(wants)
	catalog, matters := c.Secrets.Knowing(c.declared)
	if !matters || c.knowsDeclarations {
		return false
	}
	c.Secrets, c.knowsDeclarations = catalog, true
	c.playbook = lower.Read(c.Input)
	return true
}

// outside is for what only the caller can make. A project with errors asks for
// nothing, since its variables, and so its needs, may be wrong.
func outside(c *compilation) bool {
	if c.options.Supply == nil {
		return false
	} else if c.problems().HasErrors() {
		c.abandonAnswers()
		return false
	}
	redacted := slices.ContainsFunc(c.hosts, func(host hostReport) bool { return host.redacted })
	if !c.options.Supply(Needs{Secrets: c.declared, Redacted: redacted, Modules: c.newModulePins(), Asked: c.playbook.Asked()}) {
		return false
	}
	c.options.made.plan = nil
	*c = *start(c.options) // Its files have changed.
	return true
}

// compilation is one reading of a project's files, and what its last round has come to.
type compilation struct {
	options Options
	lower.Input
	// pins are those that downloads are held to, and modulePins those of modules.
	pins       lockfile.Pins
	modulePins ModulePins
	ofOpening  diag.List
	identities []vault.Identity
	early      *earlySource
	// playbook is nil if there is nothing to compile.
	playbook *lower.Playbook
	round    *lower.Round
	// hosts has a report for each of the round's. stands says that it is the last.
	hosts  []hostReport
	stands bool

	// declared is the hosts' secrets, and conflicts says where they disagree on one.
	declared          []ir.Declaration
	conflicts         error
	knowsDeclarations bool
	// redacted keeps what withoutSecrets gives.
	redacted *compilation
}

func start(options Options) *compilation {
	options.Redact = options.Redact || options.Confined
	c := &compilation{options: options}
	if c.open() {
		c.playbook = lower.Read(c.Input)
	}
	return c
}

func (c *compilation) runPasses(program *ir.Program) diag.List {
	problems := append(pass.Run(program), artifacts.Pin(program, c.pins)...)
	for _, errand := range program.Errands() {
		problems = append(problems, artifacts.Pin(errand, c.pins)...)
	}
	if !c.options.Rollout || program.Host.AnyMember {
		problems = append(problems, pass.CheckExchanges(program)...)
	}
	for _, problem := range problems {
		near := program.SecretsAt(problem)
		problem.Hosts, problem.Unquoted = []string{program.Host.Name}, secrecy.HidesSource(near)
		if !c.options.Redact {
			problem.Secrets = near
		}
		if program.Host.Controller { // The nodes' settings say which warnings count.
			problem.Hosts = nil
		}
	}
	return problems
}

// problems returns all of the last round's. They may still quote secrets: see conceal.
func (c *compilation) problems() diag.List {
	if lacking := c.early.Lacking(); len(lacking) > 0 && !c.options.Tentative {
		return diag.List{errorOfEarly(lacking[0])} // All else may be an echo of that.
	} else if c.playbook == nil {
		return c.ofOpening
	}
	if refused := c.secretNames(); len(refused) > 0 {
		return refused // All else may show those names.
	}
	problems := c.playbook.Problems()
	if !problems.HasErrors() { // A declaration with an error is not whole.
		problems.Add(c.conflicts)
	}
	problems = slices.Concat(c.lessEchoes(slices.Concat(c.ofOpening, problems)), c.pythonNotice(), c.unprepared())
	for _, host := range c.hosts {
		problems = append(problems, host.problems...)
	}
	if c.options.watcher == nil {
		problems = c.Config.Judged(problems)
	}
	return unquoting(c.Secrets.NoLog(), problems)
}
