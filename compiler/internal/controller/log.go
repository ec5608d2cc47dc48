// Package controller decides what becomes of the tasks that run on the machine that compiles.
//
// One that the build needs is prepared: "rolec prepare" runs it beforehand, and compiling replays
// its answer. Any other only acts, and so must wait for its moment. Which it is depends on
// later tasks, and on other hosts'. So each host's walk keeps a [Log], in which the result
// of an undecided task is a withheld value, and between rounds the [Plan] learns from those.
//
// The package evaluates nothing. Paths are absolute and clean.
package controller

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
)

// Task identifies a task from one reading of the project to the next.
type Task string

// TaskAt returns the task that is written at a position.
func TaskAt(pos diag.Pos) Task { return Task(pos.String()) }

// In returns the task as it stands at one place. A file that is included twice may be needed only once.
func (t Task) In(place fleet.Place) Task { return Task(fmt.Sprint(t, place)) }

const probePrefix = "the output at "

// Probe returns the name of the withheld value that stands for the task's output while that is undecided.
func (t Task) Probe() string { return probePrefix + string(t) }

// Probed returns the tasks whose probes are among the names of some secrets.
func Probed(names []string) (tasks []Task) {
	for _, name := range names {
		if task, ok := strings.CutPrefix(name, probePrefix); ok {
			tasks = append(tasks, Task(task))
		}
	}
	return tasks
}

// Work is one call on the controller.
type Work struct {
	Task  Task
	Pos   diag.Pos
	Place fleet.Place
	Host  string
	Effects
	// Reads lists the undecided tasks whose results it has read.
	Reads []Task
	// Wanted says that it is prepared whether or not anything needs it, and Timed that it never is.
	Wanted, Timed bool
	// Opening says that it is in a play for the controller, before any for a node. No node is then at any particular moment.
	Opening bool
	// Observes says that it is known to change nothing, so that even a check of its output is a need.
	Observes bool
	// OfNode says that the controller is a node too, and runs it like any task unless another host needs its files.
	OfNode bool
	// Answered says that "rolec prepare" has done it.
	Answered bool
	// Live says that it runs during the rollout.
	Live bool
	// Fingerprint, in a review, changes when its answer may have. Unshown says that no host's program has it.
	Fingerprint string
	Unshown     bool
}

// MustWait reports whether the call waits for its moment, even if other calls of its task are prepared.
func (w *Work) MustWait() bool { return !w.Wanted && (w.Timed || w.Acts) }

// Use is the build's reading of a path on the controller, or its looking for one.
type Use struct {
	Path  string
	Place fleet.Place
	Host  string
	Kind  UseKind
	// Scarce says that the path is missing or private, and so may have been made.
	Scarce bool
}

// UseKind says how much depends on a Use.
type UseKind uint8

// The kinds of Use.
const (
	// Tried is for one of several places in which a file might have been.
	Tried UseKind = iota
	// Looked is for a task that asks what is there, and Needed for one that fails if nothing is.
	Looked
	Needed
	// Read is for a file whose bytes are taken.
	Read
)

// Log is what one host's walk has done on the controller, and asked of it.
type Log struct {
	TrailLog
	Works []Work
	Uses  []Use
	// Consumed lists the undecided tasks whose output goes into the program, and Checked those whose output is only asserted on.
	Consumed, Checked []Task
}
