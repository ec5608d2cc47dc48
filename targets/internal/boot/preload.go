package boot

import (
	"reflect"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/unitfile"
)

// preloader walks a program in order, and moves steps into an image. It never
// changes the program: a task that loses a step is copied.
type preloader struct {
	format platform.BootFormat
	claims *Claims
	ahead  outlook
	image  Image
	// debts lists the handlers that the moved steps notify.
	debts []ir.HandlerID

	// stopped says that a step left to the script could see anything.
	stopped bool
	// touched lists the trees that steps left to the script read or write.
	touched []string
	// folders exist by now. taken holds the paths that are in the image.
	folders, taken map[string]bool
	// users and groups are in the image, and as the script would have them by now.
	users, groups map[string]bool
	// flushed holds the handlers whose first flush has been passed.
	flushed map[ir.HandlerID]bool
}

// preloaded is a program in two parts.
type preloaded struct {
	image Image
	debts []ir.HandlerID
	// rest is nil if there is nothing left for a script to do.
	rest *ir.Program
}

func preload(p *ir.Program, format platform.BootFormat, claims *Claims) preloaded {
	rest := withoutIdleHandlers(p)
	l := preloader{
		format: format, claims: claims, ahead: survey(rest), stopped: claims.Opaque,
		folders: setOf(stockRoots, stockFolders), taken: map[string]bool{},
		users: map[string]bool{}, groups: map[string]bool{}, flushed: map[ir.HandlerID]bool{},
	}
	for _, play := range rest.Plays {
		play.Steps = l.steps(play.Steps)
	}
	if l.takeStarts(rest) {
		return preloaded{image: l.image}
	}
	return preloaded{l.image, l.debts, rest}
}

func (l *preloader) steps(steps []ir.Step) []ir.Step {
	var left []ir.Step
	for _, step := range steps {
		if task, ok := step.(*ir.Task); ok && l.mayMove(task) {
			left = append(left, l.task(task)...)
		} else {
			l.leave(step, ir.Role{})
			left = append(left, step)
		}
	}
	return left
}

func (l *preloader) mayMove(task *ir.Task) bool {
	// A debt on disk is paid at the handler's first final flush, which must be
	// the one that follows the task.
	misplacesDebt := func(id ir.HandlerID) bool { return l.flushed[id] || !l.ahead.paidAtFirstFlush[id] || l.ahead.leaves }
	// cloud-init sets a file's mode only after writing it.
	exposes := task.Sensitive && l.format == platform.CloudInit
	return !l.stopped && isPlainTask(task) && !exposes && !slices.ContainsFunc(task.Notify, misplacesDebt)
}

// setsOnly reports whether a step has no fields set but those named. Naming
// what a format can do means that an option which the IR gains is never lost.
func setsOnly(step ir.Step, allowed ...string) bool {
	fields := reflect.ValueOf(step).Elem()
	for i := range fields.NumField() {
		if !fields.Field(i).IsZero() && !slices.Contains(allowed, fields.Type().Field(i).Name) {
			return false
		}
	}
	return true
}

// isPlainTask is false for a task with secrets. They stay in the script, so that
// only it must be guarded, and a redacted config has the shape of the real one.
func isPlainTask(task *ir.Task) bool {
	return setsOnly(task, "Origin", "Steps", "Notify", "ReloadsSystemd", "Become", "Sensitive", "Diff", "Check") && task.Check != ir.CheckAlways
}

// isPlainCall reports whether a call is nothing but its steps, run by root.
func isPlainCall(call *ir.Call) bool {
	return setsOnly(call, "Label", "Steps", "Env", "User") && (call.User == nil || call.User == ir.Text("root")) && !isGuard(call)
}

// task returns what is left of a task: nothing, or a copy.
func (l *preloader) task(task *ir.Task) []ir.Step {
	left := *task
	left.Steps = nil
	for _, step := range task.Steps {
		call, ok := step.(*ir.Call)
		if !ok || !isPlainCall(call) {
			l.leave(step, task.Origin.Role)
			left.Steps = append(left.Steps, step)
			continue
		}
		rest := *call
		if rest.Steps = l.actions(task, call.Steps); len(rest.Steps) > 0 {
			left.Steps = append(left.Steps, &rest)
		}
	}
	if len(left.Steps) == 0 {
		return nil
	}
	return []ir.Step{&left}
}

func (l *preloader) actions(task *ir.Task, steps []ir.Step) []ir.Step {
	var left []ir.Step
	for _, step := range steps {
		if l.stopped || !l.take(step, len(task.Notify) > 0) {
			if len(task.Notify) > 0 || !l.passFolder(step) {
				l.leave(step, task.Origin.Role)
			}
			left = append(left, step)
			continue
		}
		for _, id := range task.Notify {
			if !slices.Contains(l.debts, id) {
				l.debts = append(l.debts, id)
			}
		}
	}
	return left
}

// take moves an action into the image, if it can go.
func (l *preloader) take(step ir.Step, notifies bool) bool {
	if file, ok := step.(*ir.File); ok {
		return l.takeFile(file)
	}
	// cloud-init has no folders or links, and makes accounts after files and
	// with fewer options than the script has.
	if l.format != platform.Ignition {
		return false
	}
	switch step := step.(type) {
	case *ir.Directory:
		return l.takeDirectory(step, notifies)
	case *ir.Link:
		return l.takeLink(step)
	case *ir.Group:
		return l.takeGroup(step)
	case *ir.User:
		return l.takeUser(step)
	}
	return false
}

// leave notes what a step that stays in the script could see or disturb.
func (l *preloader) leave(step ir.Step, role ir.Role) {
	switch step := step.(type) {
	case *ir.Task:
		role = step.Origin.Role
	case *ir.Leave:
		l.stopped = true
	case *ir.Flush:
		for _, handler := range step.Handlers {
			l.flushed[handler.ID] = true
		}
	case ir.Action:
		l.leaveAction(step, role)
	}
	if isGuard(step) && !role.Preload {
		l.stopped = true
	}
	for _, body := range ir.Bodies(step) {
		for _, inner := range *body {
			l.leave(inner, role)
		}
	}
}

// isGuard reports whether a step may be there to stop the run before later ones.
func isGuard(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.Fail:
		return true
	case *ir.Call:
		if step.FailedWhen != nil && step.FailedWhen != ir.Truth(false) || step.Retry != nil {
			return true
		}
	}
	inputs, _ := ir.Operands(step)
	return slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return ir.CanFail(*input) })
}

func (l *preloader) leaveAction(action ir.Action, role ir.Role) {
	footprint := action.Footprint()
	for _, path := range slices.Concat(footprint.Reads, footprint.Writes) {
		if tree, ok := filetree.Of(path); ok {
			l.touched = append(l.touched, tree)
		} else {
			footprint.Unbounded = true
		}
	}
	switch action := action.(type) {
	case *ir.User, *ir.Group:
		// It may renumber an account, which later paths must then belong to.
		clear(l.users)
		clear(l.groups)
	case *ir.Unit:
		if name, ok := ir.Known(action.Name); ok {
			file := unitfile.AdminFolder + "/" + unitfile.FullName(name)
			l.touched = append(l.touched, file, file+".d")
		} else if action.Name != nil {
			l.touched = append(l.touched, unitfile.AdminFolder)
		}
	}
	if footprint.Unbounded && !role.Preload {
		l.stopped = true
	}
}

// isTouched reports whether the script uses a path before the present step.
func (l *preloader) isTouched(name string) bool {
	return slices.ContainsFunc(l.touched, func(tree string) bool { return filetree.Overlap(tree, name) })
}
