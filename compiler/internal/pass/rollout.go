package pass

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Acts reports whether a program does more than to print, and to keep in step with others.
func Acts(p *ir.Program) bool { return walk.Any(walk.Plays(p), acts) }

func acts(action ir.Action) bool {
	switch action.(type) {
	case *ir.Print, *ir.Fail, *ir.Withheld, *ir.Meet:
		return false
	}
	return true
}

// need is why a task takes a rollout, and how to do without.
type need struct{ reason, remedy string }

// CheckExchanges warns of each task that only a rollout can do. A group's config cannot have any.
func CheckExchanges(p *ir.Program) (problems diag.List) {
	told, delegated := map[diag.Pos]bool{}, map[diag.Pos]bool{}
	eachAction(p, func(task *ir.Task, action ir.Action) {
		delegated[task.Origin.Pos] = delegated[task.Origin.Pos] || walk.Is[*ir.Delegate](action)
	})
	eachAction(p, func(task *ir.Task, action ir.Action) {
		why, pos := needOf(p.Host, task, action), task.Origin.Pos
		if why == (need{}) || told[pos] || delegated[pos] && walk.Is[*ir.Lead](action) {
			return
		}
		if told[pos] = true; p.Host.AnyMember {
			problems.Add(diag.Errorf(pos, "%s, but the config of the group %s runs with no rollout", why.reason, p.Host.Name).
				WithHint("build for each host, without --group; or %s", why.remedy))
		} else {
			warning := diag.Warnf("needs-rollout", pos, `%s, so only "rolec rollout" can do it`, why.reason).WithHint("to do without, %s", why.remedy)
			warning.Public = namesOnlyWhatIsWritten(action, pos)
			problems.Add(warning)
		}
	})
	return problems
}

// namesOnlyWhatIsWritten reports whether the reason for a need has no name but one that stands in the task's file.
func namesOnlyWhatIsWritten(action ir.Action, task diag.Pos) bool {
	gather, hasName := action.(*ir.Gather)
	if !hasName {
		return true
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(gather.Name, "fact "), " ")
	return task.Source != nil && strings.Contains(task.Source.Text, name)
}

func needOf(host ir.Host, task *ir.Task, action ir.Action) need {
	const shareIt = `declare a secret that hosts share in meta/rolec.yml`
	const prepareIt = `have "rolec prepare" run it beforehand, if any time will do, with "vars: {rolec_prepare: true}"`
	switch action := action.(type) {
	case *ir.Delegate:
		switch {
		case !action.On.Controller:
			return need{"this task is delegated to another host", "move it to a play for that host, and " + shareIt}
		case task.Aside:
			return need{"this task reads a file that is made during the rollout", shareIt + ", or keep the file in the project"}
		case walk.Any(task.Steps, func(probe *ir.Probe) bool { return probe.Property == ir.PathBase64 }):
			return need{"this task sends a file to the controller", shareIt + ", or leave the file on the node"}
		}
		return need{"this task runs on the controller", "run it on the node, or " + prepareIt}
	case *ir.Lead:
		return need{"with run_once, one host does this task for all", `write "when: inventory_hostname == ansible_play_hosts_all[0]", if the others need neither its result nor to wait`}
	case *ir.Gather:
		if fact, isFact := strings.CutPrefix(action.Name, "fact "); isFact {
			fact, _, _ = strings.Cut(fact, " ")
			return need{"this task reads the fact " + fact + " that another host finds", `save the hosts' names and addresses with "rolec facts", or declare the fact in the inventory`}
		}
		name, _, _ := strings.Cut(action.Name, " ")
		return need{"this task reads " + name + ", which only another host knows", "put the value in the inventory, or " + shareIt}
	case *ir.Plugin:
		return need{"the " + action.Kind + " " + action.Name + " runs on the controller, and is given what only the node knows", "work it out on the node, in a command"}
	case *ir.Meet:
		if host.AnyMember && action.Awaits != "" { // Otherwise the host that it waits for has the warning.
			return need{"the group must wait at this task, as " + action.Awaits, "move the task to a play for the group"}
		}
	case ir.Exchange:
	default:
		if host.Controller && acts(action) {
			return need{"this task runs on the controller", prepareIt}
		}
	}
	return need{}
}
