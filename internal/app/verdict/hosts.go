// Package verdict sums up a check: what stops a project, and what each host needs.
package verdict

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/firstboot"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/shell"
)

// Host is the verdict on one host. It is part of the JSON of "rolec check".
type Host struct {
	Name string `json:"name"`
	// BootsUnattended says that it has no error, and that its first boot waits for nobody.
	BootsUnattended bool `json:"boots_unattended"`
	NeedsPrepare    bool `json:"needs_prepare"`
	NeedsPython     bool `json:"needs_python"`
	NeedsRollout    bool `json:"needs_rollout"`
	NeedsDeliver    bool `json:"needs_deliver"`
}

// A Finding is what one program shows.
type Finding struct {
	host Host
	// pythonOn names the delegates on which it runs Python.
	pythonOn []string
}

// Of returns what a program shows.
func Of(program *ir.Program) Finding {
	found := Finding{host: Host{
		Name: program.Host.Name, NeedsPrepare: program.Unprepared, NeedsPython: runsPython(program),
		NeedsRollout: shell.MayWait(program), NeedsDeliver: program.AwaitsSecrets(),
	}}
	bootWaits := found.host.NeedsRollout && shell.MayWait(firstboot.Program(program))
	found.host.BootsUnattended = !bootWaits && !found.host.NeedsDeliver
	for _, errand := range program.Errands() {
		if runsPython(errand) {
			found.pythonOn = append(found.pythonOn, errand.Host.Name)
		}
	}
	return found
}

func runsPython(program *ir.Program) bool {
	steps := walk.Plays(program)
	return walk.Any(steps, func(module *ir.Module) bool { return module.Code.Interpreter == "python" }) ||
		walk.Any(steps, func(probe *ir.Probe) bool { return probe.Property == ir.NodePython })
}

// Hosts puts the findings of a project together with its problems.
func Hosts(findings []Finding, problems diag.List) []Host {
	runsPython, fails := map[string]bool{}, map[string]bool{}
	for _, finding := range findings {
		for _, name := range finding.pythonOn {
			runsPython[name] = true
		}
	}
	allFail := false
	for _, problem := range problems {
		if problem.Severity != diag.Error {
			continue
		}
		allFail = allFail || len(problem.Hosts) == 0
		for _, name := range problem.Hosts {
			fails[name] = true
		}
	}
	hosts := make([]Host, len(findings))
	for i, finding := range findings {
		host := finding.host
		host.NeedsPython = host.NeedsPython || runsPython[host.Name]
		host.BootsUnattended = host.BootsUnattended && !allFail && !fails[host.Name]
		hosts[i] = host
	}
	return hosts
}
