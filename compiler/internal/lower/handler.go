package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// handlerState is a play's handlers and what may notify them.
type handlerState struct {
	// handlerBlocks holds the handlers of each role and of the play, in running
	// order. A block that is written out splits those of its file.
	handlerBlocks [][]*handler
	// handlers has the same in one list. Both only grow.
	handlers []*handler
	// pending notifications are matched at the next flush, when every role
	// that could answer them is known.
	pending []notification
}

type handler struct {
	task  *playbook.Task
	frame frame
	name  string
	// staticName is the name as Ansible renders it, without the host's variables.
	staticName string
	// title is the name as reports show it.
	title  string
	topics []string
	// nameMarks are those of its name.
	nameMarks marks.Set
	// included holds on the node once the handler's role has been included, which is when Ansible learns of it.
	included ir.Expr
	// id is given when the handler first stands in a flush.
	id ir.HandlerID
	// owedBy lists the tasks that may have notified it since it last ran for certain.
	owedBy []notification
}

type notification struct {
	name string
	pos  diag.Pos
	task *ir.Task
	// secrets are those that the name depends on.
	secrets []string
	// doubtful says that a run-time condition decides whether the task runs at all.
	doubtful bool
	// role is the task's, and assumed is what is known where it stands.
	role    *activeRole
	assumed *assumption
	// idle says that the task is part of a handler that nothing notifies.
	idle bool
	// trap is nil if some handler is sure to answer, or if none need.
	trap *trap
}

func (l *lowerer) addRoleHandlers(role *activeRole, f frame) {
	visitRole(role, f, func(role *activeRole, f frame) { l.addHandlers(l.roleTasks(role, "handlers", f)) })
}

func (l *lowerer) addHandlers(tasks []*playbook.Task, f frame) {
	f.handler = true
	for i, task := range tasks {
		if i == 0 || task.Kind == playbook.Block || tasks[i-1].Kind == playbook.Block {
			l.play.handlerBlocks = append(l.play.handlerBlocks, nil)
		}
		last := &l.play.handlerBlocks[len(l.play.handlerBlocks)-1]
		read := l.readHandlers(tasks[i:i+1], f)
		*last, l.play.handlers = append(*last, read...), append(l.play.handlers, read...)
	}
}

func (l *lowerer) readHandlers(tasks []*playbook.Task, f frame) []*handler {
	var handlers []*handler
	for _, task := range tasks {
		switch {
		case task.Kind == playbook.Block: // Ansible drops its rescue and always.
			handlers = append(handlers, l.readHandlers(task.Block, f.with(&task.Keywords))...)
		case isImport(task):
			handlers = append(handlers, l.readHandlers(l.imported(task, f))...)
		case task.Kind == playbook.ImportRole, task.Kind == playbook.IncludeRole:
			l.report(task.Pos, diag.Errorf(task.ActionPos, "a role cannot be a handler").WithHint("use include_tasks"))
		default:
			h := &handler{task: task, frame: f, included: ir.Truth(true)}
			if f.dynamic {
				h.included = l.reached()
			}
			for _, topic := range task.Listen { // Ansible does not render them.
				h.topics = append(h.topics, topic.Raw)
			}
			handlers = append(handlers, h)
		}
	}
	return handlers
}

// answering returns the handlers that a notification reaches: the one of that
// name, and those that listen to it. Of those that share a name, Ansible takes
// the first in the last block.
func (l *lowerer) answering(name string) []*handler {
	var named *handler
	var listeners []*handler
	for _, block := range slices.Backward(l.play.handlerBlocks) {
		for _, h := range block {
			if named == nil && h.name != "" && h.isCalled(name) {
				named = h
			}
			shadowed := h.name != "" && slices.ContainsFunc(listeners, func(other *handler) bool { return other.name == h.name })
			if slices.Contains(h.topics, name) && !shadowed {
				listeners = append(listeners, h)
			}
		}
	}
	if named != nil {
		return append(listeners, named)
	}
	return listeners
}

func (h *handler) isCalled(name string) bool {
	role := h.frame.role
	return slices.ContainsFunc([]string{h.name, h.staticName}, func(own string) bool {
		return name == own || role != nil && strings.HasSuffix(name, own) && (name == role.shortName()+" : "+own || name == role.name+" : "+own)
	})
}

func (l *lowerer) deliverNotifications() {
	for _, sent := range l.play.pending {
		reached := l.answering(sent.name)
		if sent.secrets == nil {
			l.warnOfShadows(sent, reached)
			l.checkIncluded(sent, reached)
		}
		for _, h := range reached {
			h.owedBy = append(h.owedBy, sent)
		}
		if len(reached) == 0 && sent.trap != nil && !l.mayAnswer(sent) {
			l.reportUnanswered(sent)
		}
	}
	l.play.pending = nil
}

// mayAnswer reports whether the name of some handler is withheld, and if so warns that the notification is lost.
func (l *lowerer) mayAnswer(sent notification) bool {
	handlers := l.play.handlers
	i := slices.IndexFunc(handlers, func(h *handler) bool { return h.nameMarks.Withheld })
	if i >= 0 {
		l.report(sent.pos, leftOut(sent.pos, handlers[i].nameMarks))
	}
	return i >= 0
}

// flush lowers each handler that may be owed, with the variables as they are
// now. The last flush of a play also holds those that nothing notifies, since
// a run of an earlier revision may have left a debt to them.
func (l *lowerer) flush(last bool) {
	handlers := l.play.handlers
	for _, h := range handlers {
		if name, plain := plainName(h.task.Name); plain {
			h.title, h.name, h.staticName = name, name, name
			continue
		}
		f := h.frame.withVars(&h.task.Keywords)
		h.title = l.scope(f).label(h.task.Name)
		h.nameMarks = l.apart(func() { h.name, h.staticName = l.scope(f).name(h.task.Name), l.staticScope(f).name(h.task.Name) })
	}
	step := &ir.Flush{}
	for i, h := range handlers {
		l.deliverNotifications()
		l.at(i, func() {
			if slices.ContainsFunc(h.owedBy, func(sent notification) bool { return !sent.idle }) {
				step.Handlers = append(step.Handlers, l.lowerHandler(h))
			} else if len(h.owedBy) > 0 || last && l.handlerUses[h.baseID()] == 0 {
				step.Handlers = append(step.Handlers, l.lowerIdleHandler(h)...)
			}
		})
	}
	l.deliverNotifications()
	if len(step.Handlers) > 0 {
		l.emit(step)
	}
}

// flushAfterFailure is the flush that force_handlers adds. What made the
// earlier flushes certain does not hold there, so their handlers are still owed.
func (l *lowerer) flushAfterFailure() {
	l.doubtful, l.speculative = true, true
	l.flush(false)
}

func (l *lowerer) lowerHandler(h *handler) *ir.Handler {
	if h.id == (ir.HandlerID{}) {
		h.id = h.baseID()
		l.handlerUses[h.id]++
		if l.handlerUses[h.id] > 1 {
			h.id.Name += fmt.Sprintf(" (%d)", l.handlerUses[h.id])
		}
	}
	doubtful := true
	for _, sent := range h.owedBy {
		sent.task.Notify = lists.AppendNew(sent.task.Notify, h.id)
		doubtful = doubtful && sent.doubtful
	}
	if !l.optional && !l.interruptible {
		h.owedBy = nil
	}
	steps, _ := l.optionally(func() {
		l.doubtful = l.doubtful || doubtful
		l.task(h.task, h.frame)
	})
	for _, around := range h.frame.vars {
		l.markSkipsBoot(around.Nodes, steps)
	}
	return &ir.Handler{ID: h.id, Steps: steps}
}

// lowerIdleHandler lowers a handler that nothing notifies, if that can be done cleanly.
func (l *lowerer) lowerIdleHandler(h *handler) []*ir.Handler {
	undo, known, senders := l.checkpoint(), len(l.problems), h.owedBy
	defer undo()
	meetings := l.link.Noted()
	lowered := l.lowerHandler(h)
	if len(l.problems) > known || l.link.Noted() > meetings || len(ir.Exchanges(lowered.Steps)) > 0 {
		l.play.pending = nil
		for _, sent := range senders {
			sent.task.Notify = slices.DeleteFunc(sent.task.Notify, func(id ir.HandlerID) bool { return id == h.id })
		}
		return nil
	}
	l.play.pending = slices.DeleteFunc(l.play.pending, func(sent notification) bool { return len(l.answering(sent.name)) == 0 })
	for i := range l.play.pending {
		l.play.pending[i].idle = true
	}
	return []*ir.Handler{lowered}
}

func (h *handler) baseID() ir.HandlerID {
	id := ir.HandlerID{Name: h.title}
	if h.frame.role != nil {
		id.Role = h.frame.role.Name
	}
	if id.Name == "" {
		id.Name = h.task.ActionName + " on " + strings.Join(h.topics, ", ")
	}
	return id
}
