package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/describe"
)

// Verb is what is done to a unit.
type Verb string

// The values of Effect.Verb.
const (
	Start   Verb = "start"
	Stop    Verb = "stop"
	Restart Verb = "restart"
	Reload  Verb = "reload"
	Enable  Verb = "enable"
	// Reboot is done to the machine, and so names no unit.
	Reboot Verb = "reboot"
)

// Effect is one thing that is done to a unit.
type Effect struct {
	// Unit has its suffix.
	Unit string
	Verb Verb
	// May says that it depends on something that only the node knows.
	May bool
}

// Refreshes reports whether the unit reads its files again.
func (e Effect) Refreshes() bool { return e.Verb == Restart || e.Verb == Reload || e.Verb == Reboot }

var stateVerbs = map[ir.UnitState]Verb{ir.UnitStarted: Start, ir.UnitStopped: Stop, ir.UnitRestarted: Restart, ir.UnitReloaded: Reload}

// commandVerbs are those of systemctl and service.
var commandVerbs = map[string]Verb{
	"start": Start, "stop": Stop, "enable": Enable, "reenable": Enable,
	"restart": Restart, "try-restart": Restart, "condrestart": Restart,
	"reload": Reload, "force-reload": Reload, "reload-or-restart": Reload, "try-reload-or-restart": Reload,
}

func ownEffects(site *Site) []Effect {
	if !site.Acts() {
		return nil
	}
	var effects []Effect
	switch step := site.Step.(type) {
	case *ir.Unit:
		name, known := ir.Known(step.Name)
		if !known || step.Scope != "" {
			return nil
		}
		if verb, ok := stateVerbs[step.State]; ok {
			effects = append(effects, Effect{Unit: unitfile.FullName(name), Verb: verb})
		}
		if step.Enabled == ir.On {
			effects = append(effects, Effect{Unit: unitfile.FullName(name), Verb: Enable})
		}
	case *ir.Reboot:
		effects = append(effects, Effect{Verb: Reboot})
	case *ir.Run:
		commands := commandsOf(step)
		for _, words := range commands {
			verb, units := unitCommand(words)
			for _, unit := range units {
				effects = append(effects, Effect{unitfile.FullName(unit), verb, len(commands) > 1 || step.Creates != nil || step.Removes != nil})
			}
		}
	}
	return effects
}

// commandsOf splits a run into its simple commands, roughly: a shell's quotes
// and control flow are not followed.
func commandsOf(run *ir.Run) [][]string {
	items, _ := run.Argv.(ir.Items)
	argv := lists.Map(items, describe.Document)
	script := ""
	if run.Script != nil {
		script = describe.Document(run.Script)
	} else if at := slices.Index(argv, "-c"); at > 0 && at+1 < len(argv) && strings.HasSuffix(argv[0], "sh") {
		script = argv[at+1]
	} else {
		return [][]string{argv}
	}
	var commands [][]string
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n()", r) }) {
		if words := strings.Fields(unquoter.Replace(command)); len(words) > 0 && words[0][0] != '#' {
			commands = append(commands, words)
		}
	}
	return commands
}

var unquoter = strings.NewReplacer(`"`, "", "'", "")

// unitCommand reads a call of systemctl or service.
func unitCommand(words []string) (Verb, []string) {
	at := slices.IndexFunc(words, func(word string) bool { return path.Base(word) == "systemctl" || path.Base(word) == "service" })
	if at < 0 || slices.Contains(words, "--user") {
		return "", nil
	}
	operands := slices.DeleteFunc(slices.Clone(words[at+1:]), func(word string) bool {
		return strings.HasPrefix(word, "-") || strings.ContainsAny(word, "$<>{}*") || word == ""
	})
	if len(operands) < 2 {
		return "", nil
	}
	if path.Base(words[at]) == "service" {
		operands = []string{operands[1], operands[0]}
	}
	if verb, ok := commandVerbs[operands[0]]; ok {
		return verb, operands[1:]
	}
	return "", nil
}

// mentions reports whether a site is a command that has one of the names as a
// word, or in that of a program such as NAMEctl.
func mentions(site *Site, names ...string) bool {
	run, ok := site.Step.(*ir.Run)
	if !ok {
		return false
	}
	parts := func(r rune) bool { return strings.ContainsRune(" /.=@", r) }
	words := strings.FieldsFunc(strings.Join(slices.Concat(commandsOf(run)...), " "), parts)
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(words, name) || slices.Contains(words, name+"ctl") })
}
