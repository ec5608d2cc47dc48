package compiler

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/pass"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// hostReport is what is kept of a program.
type hostReport struct {
	wants    secrets.Wants
	redacted bool
	modules  []*ir.ModuleCode
	// problems are those that come after lowering.
	problems diag.List
	// isUsed says that the caller gets the program.
	isUsed bool
}

// round takes each host through lowering and the passes in all projects, and hands its programs to use.
func round[T any](projects []*compilation, use func([]Compiled) T) (results []T) {
	// The two hosts that stand for a group's members have one name, so each is also known by its turn among its namesakes.
	type key struct {
		name string
		turn int
	}
	var keys []key
	places := map[key][]int{}
	for i, c := range projects {
		turns := map[string]int{}
		for place, name := range c.beginRound() {
			host := key{name, turns[name]}
			if turns[name]++; places[host] == nil {
				keys, places[host] = append(keys, host), slices.Repeat([]int{-1}, len(projects))
			}
			places[host][i] = place
		}
	}
	hosts := lists.MapInParallel(keys, func(host key) *T {
		programs := make([]Compiled, len(projects))
		for i, place := range places[host] {
			if place >= 0 {
				programs[i] = projects[i].compileHost(place)
			}
		}
		if !slices.ContainsFunc(programs, func(own Compiled) bool { return own.Program != nil }) {
			return nil
		}
		return new(use(programs))
	})
	for _, result := range hosts {
		if result != nil {
			results = append(results, *result)
		}
	}
	return results
}

// beginRound returns the names of the hosts. A compilation that stands has no new round, and repeats its last.
func (c *compilation) beginRound() []string {
	if c.playbook == nil || c.stands && c.playbook.Failed() {
		return nil
	} else if !c.stands {
		c.round = c.playbook.NewRound()
		c.hosts = make([]hostReport, len(c.round.Hosts))
	}
	return c.round.Hosts
}

func (c *compilation) compileHost(place int) (host Compiled) {
	var program *ir.Program
	if !c.stands {
		c.round.Lower(place, func(lowered *ir.Program) { program, c.hosts[place] = lowered, c.finish(lowered) })
	} else if c.hosts[place].isUsed {
		var err error
		if program, err = c.repeat(place); !c.hosts[place].problems.HasErrors() { // Otherwise its own round has said why.
			c.hosts[place].problems.Add(err)
		}
	}
	if program == nil || !c.hosts[place].isUsed {
		return host
	}
	return Compiled{program, ir.Deferred{Host: program.Host, Compile: func() (*ir.Program, error) { return c.repeat(place) }}, place}
}

// finish runs the passes.
func (c *compilation) finish(program *ir.Program) hostReport {
	report := hostReport{wants: secrets.WantsOf(program), redacted: program.Redacted, isUsed: true}
	if c.options.watcher == nil {
		report.problems = c.runPasses(program)
		report.modules = modulesOf(program)
	}
	switch {
	case !program.Host.Controller:
	case !pass.Acts(program):
		return hostReport{}
	case !c.options.Rollout && !c.options.Controller:
		return hostReport{problems: report.problems}
	}
	return report
}

// repeat compiles a host of the last round again. Every file that it reads is in memory, so it has no
// new error. If it had, its program would lack tasks. The error does not quote those, which may show secrets.
func (c *compilation) repeat(place int) (*ir.Program, error) {
	program, problems := c.round.Repeat(place)
	if program != nil {
		problems = append(problems, c.runPasses(program)...)
	}
	if program == nil || problems.HasErrors() {
		return program, diag.Errorf(diag.Pos{}, "%s does not compile a second time", cmp.Or(c.options.Group, c.round.Hosts[place])).
			WithHint("see whether the project has changed meanwhile, and run the command again")
	}
	return program, nil
}
