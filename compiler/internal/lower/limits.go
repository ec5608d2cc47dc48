package lower

import (
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

const (
	// maxWork bounds the tasks, loop items and roles of one host.
	maxWork = 200_000
	// maxText bounds the contents and arguments of a host, or of all hosts if they are held together.
	maxText = 512 << 20
	// usualText is what a host of even the largest fleet may have, since most of it is the same for all.
	usualText = 1 << 20
)

// budget is what the hosts of one round have used between them.
type budget struct {
	text atomic.Int64
	// exceeded stops every host once one has passed a limit, since the others
	// would only take as long to say the same.
	exceeded atomic.Bool
}

func (l *lowerer) exceed(problem *diag.Diagnostic) {
	if !l.budget.exceeded.Swap(true) {
		l.report(problem.Pos, problem)
	}
}

// spend counts one piece of work, and returns whether there is room for it.
func (l *lowerer) spend(pos diag.Pos) bool {
	l.work++
	if l.work > maxWork {
		l.exceed(diag.Errorf(pos, "this host has more than %d tasks and loop items", maxWork).
			WithHint("look for an include that repeats itself, or do the work in one template or command"))
	}
	return !l.budget.exceeded.Load()
}

// spendText counts the known text in steps.
func (l *lowerer) spendText(pos diag.Pos, steps []ir.Step) {
	size := 0
	for text := range walk.InputParts[ir.Text](steps) {
		size += len(text)
	}
	l.textSize += size
	if l.textSize > maxText {
		l.exceed(diag.Errorf(pos, "this host's tasks hold more than %d MiB", maxText>>20).WithHint("download large files on the node with get_url"))
	} else if l.budget.text.Add(int64(l.shareOf(size))) > maxText {
		l.exceed(diag.Errorf(pos, "the hosts' tasks hold more than %d MiB between them", maxText>>20).
			WithHint("download large files on the node with get_url, or compile fewer hosts at a time with -l"))
	}
}

// shareOf returns how much of the host's latest text counts against the limit for all hosts.
func (l *lowerer) shareOf(size int) int {
	switch {
	case l.repeats:
	case l.Holds:
		return size
	case l.Keeps:
		return min(size, max(l.textSize-usualText, 0))
	}
	return 0
}

// mayDescend returns whether there is room for one more level of includes.
func (l *lowerer) mayDescend(pos diag.Pos, f frame) bool {
	if len(f.files) >= playbook.MaxDepth {
		l.exceed(diag.Errorf(pos, "includes are nested more than %d deep", playbook.MaxDepth).
			WithHint("an include that repeats itself needs a when that is known at compile time; to retry on the node, use until"))
	}
	return !l.budget.exceeded.Load()
}
