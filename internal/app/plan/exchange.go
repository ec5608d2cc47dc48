package plan

import (
	"fmt"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// This file shows what a host does with others.

// delegate shows an errand's steps where they stand.
func (w *writer) delegate(step *ir.Delegate) {
	w.line("~ on %s:", machineOf(step))
	w.indented(func() {
		for call := range walk.Each[*ir.Call](step.Errand.Steps) {
			w.call(call)
		}
	})
}

func machineOf(step *ir.Delegate) string {
	if step.On.Controller {
		return "the controller"
	}
	return argument(step.To)
}

// aside shows the exchanges that go with a task, but not how their values are packed.
func (w *writer) aside(task *ir.Task) {
	for _, exchange := range ir.Exchanges(task.Steps) {
		if line := exchangeLine(exchange, w.titles[task.Origin]); line != "" {
			w.line("~ %s", line)
		}
	}
}

// exchangeLine is empty for what a reader can take for granted.
func exchangeLine(exchange ir.Exchange, task string) string {
	switch exchange := exchange.(type) {
	case *ir.Delegate:
		return "read files on the controller"
	case *ir.Meet:
		if exchange.Awaits != "" && exchange.After {
			return fmt.Sprintf("wait until %q is done, as %s", task, exchange.Awaits)
		}
	case *ir.Lead:
		return "choose the host that leads"
	case *ir.Share:
		return "share the result"
	case *ir.Follow:
		return "wait for the leader's result"
	case *ir.Publish:
		return "publish " + exchange.Name
	case *ir.Gather:
		return fmt.Sprintf("gather %s from %s", exchange.Name, wording.List(exchange.Hosts, shownHosts))
	case *ir.Plugin:
		return fmt.Sprintf("run the %s %s on the controller", exchange.Kind, exchange.Name)
	}
	return ""
}

const shownHosts = 5

type jsonExchange struct {
	// Kind is delegate, wait, run_once, publish, gather or plugin.
	Kind string `json:"kind"`
	Play int    `json:"play"`
	Task string `json:"task"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Name is what is published, gathered or run. Hosts are those that it is gathered from, or the delegate if that is known.
	Name  string   `json:"name,omitempty"`
	Hosts []string `json:"hosts,omitempty"`
}

func exchangesOf(graph *wiring.Graph) (all []jsonExchange) {
	for _, site := range graph.Sites {
		var own jsonExchange
		switch step := site.Step.(type) {
		case *ir.Delegate:
			own.Kind = "delegate"
			if name, known := ir.Known(step.To); known && !site.Task.SecretArguments {
				own.Hosts = []string{name}
			}
		case *ir.Meet:
			if step.Awaits != "" && step.After {
				own.Kind = "wait"
			}
		case *ir.Lead:
			own.Kind = "run_once"
		case *ir.Publish:
			own.Kind, own.Name = "publish", step.Name
		case *ir.Gather:
			own.Kind, own.Name, own.Hosts = "gather", step.Name, step.Hosts
		case *ir.Plugin:
			own.Kind, own.Name = "plugin", step.Name
		}
		if own.Kind != "" {
			origin := site.Task.Origin
			own.Play, own.Task, own.File, own.Line = site.Play.Number, origin.Title(), origin.Pos.File(), origin.Pos.Line
			all = append(all, own)
		}
	}
	return all
}

// errandLines lists a delegate's actions.
func errandLines(step *ir.Delegate) (lines []string) {
	for action := range walk.Each[ir.Action](step.Errand.Steps) {
		lines = append(lines, "on "+machineOf(step)+": "+actionLine(action))
	}
	return lines
}
